find_package(GTest REQUIRED)
include(GoogleTest)

# Test code is not worth the compiler's full effort.
add_compile_options($<$<CONFIG:Release>:-O1>)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp kernel/*.cpp tiles/*.cpp driver/*.cpp program/*.cpp)
add_executable(tilelife_tests ${sources})
set_target_properties(tilelife_tests PROPERTIES UNITY_BUILD ON)
set_property(SOURCE support/failing_allocator.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(tilelife_tests PRIVATE tilelife_commands tilelife_library GTest::gtest_main)
target_compile_definitions(tilelife_tests PRIVATE
  TILELIFE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TILELIFE_BINARY_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(tilelife_tests tilelife_program)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_compile_definitions(tilelife_tests PRIVATE TILELIFE_SANITIZED)
endif()

# Other people's programs, as it were, for `tilelife test`. Without OpenMP their stripes run in turn.
add_executable(planted_life planted/main.cpp planted/bytes.cpp planted/hash_set.cpp planted/open_mp.cpp planted/packed.cpp planted/tiles.cpp)
set_target_properties(planted_life PROPERTIES UNITY_BUILD ON)
target_compile_options(planted_life PRIVATE -Wno-unknown-pragmas $<$<CONFIG:Release>:-O2>)
find_package(OpenMP COMPONENTS CXX QUIET)
target_link_libraries(planted_life PRIVATE $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
add_dependencies(tilelife_tests planted_life)

if(TARGET tilelife-mpi)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI REQUIRED COMPONENTS CXX)
  add_executable(planted_mpi planted/mpi_stripes.cpp)
  target_link_libraries(planted_mpi PRIVATE MPI::MPI_CXX)
  target_compile_definitions(tilelife_tests PRIVATE TILELIFE_MPIEXEC="${MPIEXEC_EXECUTABLE}")
  add_dependencies(tilelife_tests tilelife-mpi planted_mpi)
endif()
gtest_discover_tests(tilelife_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)

if(TARGET tilelife_python)
  get_target_property(python tilelife_python INTERPRETER)
  add_test(NAME Python COMMAND "${python}" -B -m pytest -q -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}/python")
  set_tests_properties(Python PROPERTIES TIMEOUT 600 ENVIRONMENT_MODIFICATION
    "PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python;PATH=path_list_prepend:${PROJECT_BINARY_DIR}")
endif()

# Built only by scripts/fuzz.
add_executable(fuzz_readers EXCLUDE_FROM_ALL fuzz/fuzz_readers.cpp)
target_link_libraries(fuzz_readers PRIVATE tilelife_patterns -fsanitize=fuzzer)
