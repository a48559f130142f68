find_package(TBB REQUIRED)

add_library(tilelife_tiles STATIC
  measure.cpp pool.cpp rule.cpp seam.cpp stepper.cpp store.cpp team.cpp universe.cpp window_batch.cpp worker.cpp)
target_link_libraries(tilelife_tiles PUBLIC tilelife_kernel TBB::tbb)
