find_package(TBB REQUIRED)

add_library(tilelife_tiles STATIC
  advance.cpp fleet.cpp lookout.cpp measure.cpp patch.cpp pool.cpp rule.cpp seam.cpp ship.cpp stepper.cpp
  store.cpp team.cpp traffic.cpp universe.cpp window_batch.cpp worker.cpp)
target_link_libraries(tilelife_tiles PUBLIC tilelife_kernel TBB::tbb)
