find_package(GTest REQUIRED)
include(GoogleTest)

add_library(test_support STATIC support/array_kernel.cpp support/reference_life.cpp)

add_executable(engine_tests
  kernel/kernel_test.cpp tiles/property_test.cpp tiles/threads_test.cpp tiles/universe_test.cpp)
target_link_libraries(engine_tests PRIVATE test_support tilelife_kernel tilelife_tiles tilelife_team GTest::gtest_main)
gtest_discover_tests(engine_tests)
