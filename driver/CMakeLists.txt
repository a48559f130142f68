find_package(fmt 8 REQUIRED)
find_package(ZLIB REQUIRED)

# Patterns in and out: all that the library needs beyond the engine.
add_library(tilelife_patterns STATIC
  base/density_map.cpp base/errors.cpp base/escape.cpp base/numbers.cpp base/record.cpp base/row_scan.cpp
  base/stamp.cpp base/text.cpp
  formats/apgcode_reader.cpp formats/apgcode_writer.cpp formats/canvas.cpp formats/coordinate_reader.cpp
  formats/columns.cpp formats/detect.cpp formats/golly.cpp
  formats/job_reader.cpp formats/known_patterns.cpp formats/list_writers.cpp
  formats/load.cpp formats/macrocell_reader.cpp formats/macrocell_writer.cpp formats/pattern_info.cpp
  formats/picture_reader.cpp formats/preamble.cpp formats/rle_header.cpp formats/rle_reader.cpp
  formats/rle_stream.cpp formats/rle_writer.cpp formats/save.cpp formats/snapshot.cpp
  generate/scatter.cpp generate/soup.cpp
  io/byte_source.cpp io/output.cpp io/text_decoder.cpp io/text_reader.cpp
  rules/hensel.cpp rules/parse_rule.cpp rules/rule_name.cpp
  system/console.cpp system/machine.cpp system/memory_budget.cpp system/stopping.cpp
  io/file_identity.cpp io/part_file.cpp)
target_compile_definitions(tilelife_patterns PUBLIC ZLIB_CONST TILELIFE_VERSION="${PROJECT_VERSION}")
target_link_libraries(tilelife_patterns PUBLIC tilelife_tiles fmt::fmt ZLIB::ZLIB)

# Shared, so that its users need none of our dependencies' headers and see none of our symbols.
add_library(tilelife_library SHARED library/world.cpp)
add_library(tilelife::tilelife ALIAS tilelife_library)
set_target_properties(tilelife_library PROPERTIES OUTPUT_NAME tilelife EXPORT_NAME tilelife VERSION ${PROJECT_VERSION} SOVERSION 1)
target_compile_features(tilelife_library INTERFACE cxx_std_17)
target_include_directories(tilelife_library PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/library/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(tilelife_library PRIVATE tilelife_patterns)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

find_package(PNG REQUIRED)
find_package(GIF 5.1 REQUIRED)

add_library(tilelife_commands STATIC
  analysis/canonical_code.cpp analysis/cell_bitmap.cpp analysis/cell_list.cpp analysis/convoy.cpp analysis/cycle.cpp
  analysis/cycle_cache.cpp analysis/fate_finder.cpp analysis/fate_text.cpp analysis/final_state.cpp
  analysis/recurrence.cpp analysis/separation.cpp analysis/settling.cpp analysis/settling_search.cpp analysis/trend.cpp
  batch/box_patterns.cpp batch/clerk.cpp batch/farm.cpp batch/job.cpp batch/ledger.cpp batch/supply.cpp
  bench/measurement.cpp bench/tables.cpp bench/workloads.cpp
  commands/batch_command.cpp commands/batch_options.cpp commands/bench_command.cpp commands/command.cpp
  commands/common_options.cpp commands/convert_command.cpp commands/fate_command.cpp commands/help.cpp
  commands/parse_arguments.cpp commands/program.cpp commands/run_command.cpp
  pages/clusters.cpp pages/edge_labels.cpp pages/overview.cpp pages/page_printer.cpp pages/panels.cpp pages/scene.cpp
  pictures/animation.cpp pictures/bitmap.cpp pictures/chart.cpp pictures/png_writer.cpp
  run/expectations.cpp run/file_outputs.cpp run/runner.cpp run/stream_reports.cpp)
target_link_libraries(tilelife_commands PUBLIC tilelife_patterns PRIVATE PNG::PNG GIF::GIF)

add_executable(tilelife_program main.cpp system/counting_allocator.cpp)
set_target_properties(tilelife_program PROPERTIES OUTPUT_NAME tilelife)
target_link_libraries(tilelife_program PRIVATE tilelife_commands)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX QUIET)
if(MPI_CXX_FOUND)
  add_executable(tilelife-mpi cluster/mpi_main.cpp cluster/ranks.cpp system/counting_allocator.cpp)
  target_link_libraries(tilelife-mpi PRIVATE tilelife_commands MPI::MPI_CXX)
endif()

add_subdirectory(install)
