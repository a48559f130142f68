find_package(benchmark REQUIRED)

add_executable(tilelife_benchmarks board_bench.cpp engine_bench.cpp kernel_bench.cpp output_bench.cpp)
set_target_properties(tilelife_benchmarks PROPERTIES UNITY_BUILD ON)
target_link_libraries(tilelife_benchmarks PRIVATE tilelife_commands benchmark::benchmark_main)

add_executable(tilelife_replay replay/costs.cpp replay/main.cpp replay/simulation.cpp replay/work_clock.cpp)
set_target_properties(tilelife_replay PROPERTIES UNITY_BUILD ON)
target_link_libraries(tilelife_replay PRIVATE tilelife_commands)
foreach(name pthread_mutex_lock pthread_mutex_unlock clock_gettime _ZNSt6chrono3_V212steady_clock3nowEv)
  target_link_options(tilelife_replay PRIVATE LINKER:--wrap=${name})
endforeach()

# The workload's signature is checked. Sanitizers cannot follow the coroutines.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_test(NAME Replay COMMAND tilelife_replay 64 bench -w settling -t 64 --repeats 1)
  set_tests_properties(Replay PROPERTIES TIMEOUT 600 SKIP_REGULAR_EXPRESSION "takes two processors")
endif()
