find_package(GTest REQUIRED)
include(GoogleTest)

# Test code is not worth the compiler's full effort.
add_compile_options($<$<CONFIG:Release>:-O1>)

add_executable(tilelife_tests
  support/array_kernel.cpp support/failing_allocator.cpp support/reference_life.cpp support/shell.cpp
  kernel/kernel_test.cpp
  tiles/coasting_test.cpp tiles/property_test.cpp tiles/recovery_test.cpp tiles/threads_test.cpp tiles/universe_test.cpp
  driver/base_test.cpp driver/fate_test.cpp driver/generator_test.cpp driver/library_test.cpp
  driver/page_test.cpp driver/reader_test.cpp driver/rule_test.cpp driver/workload_test.cpp driver/writer_test.cpp
  program/batch_test.cpp program/docs_test.cpp program/golly_test.cpp program/long_run_test.cpp program/run_test.cpp
  program/reading_test.cpp program/recurrence_test.cpp
  program/memory_test.cpp program/output_files_test.cpp program/stopping_test.cpp)
set_property(SOURCE support/failing_allocator.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(tilelife_tests PRIVATE tilelife_commands tilelife_library GTest::gtest_main)
target_compile_definitions(tilelife_tests PRIVATE
  TILELIFE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TILELIFE_BINARY_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(tilelife_tests tilelife_program)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_compile_definitions(tilelife_tests PRIVATE TILELIFE_SANITIZED)
endif()
if(TARGET tilelife-mpi)
  target_compile_definitions(tilelife_tests PRIVATE TILELIFE_MPIEXEC="${MPIEXEC_EXECUTABLE}")
  add_dependencies(tilelife_tests tilelife-mpi)
endif()
gtest_discover_tests(tilelife_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)

# Built only by scripts/fuzz.
add_executable(fuzz_readers EXCLUDE_FROM_ALL fuzz/fuzz_readers.cpp)
target_link_libraries(fuzz_readers PRIVATE tilelife_patterns -fsanitize=fuzzer)
