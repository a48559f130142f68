find_package(TBB 2021 REQUIRED)

add_library(tilelife_tiles OBJECT
  measure.cpp pool.cpp rule.cpp seam.cpp stepper.cpp store.cpp universe.cpp window_batch.cpp worker.cpp)

# Apart from the rest, so that the race check can put plain threads in its place.
add_library(tilelife_team OBJECT team.cpp)
target_link_libraries(tilelife_team PUBLIC TBB::tbb)
