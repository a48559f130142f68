find_package(benchmark REQUIRED)

add_executable(tilelife_benchmarks engine_bench.cpp kernel_bench.cpp output_bench.cpp)
target_link_libraries(tilelife_benchmarks PRIVATE tilelife_commands benchmark::benchmark_main)
