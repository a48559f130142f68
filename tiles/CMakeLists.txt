find_package(TBB REQUIRED)

add_layer(model USES kernel)
add_layer(threads LINKS TBB::tbb)
add_layer(store USES model threads)
add_layer(stepping USES store)
add_layer(coasting USES stepping)
add_layer(hashing USES store)
add_layer(engines USES coasting hashing)
