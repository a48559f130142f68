find_package(fmt 8 REQUIRED)
find_package(ZLIB REQUIRED)

# Patterns in and out: all that the library interface needs.
add_library(tilelife_patterns OBJECT
  base/errors.cpp base/escape.cpp base/numbers.cpp base/record.cpp base/row_scan.cpp base/stamp.cpp base/text.cpp
  formats/apgcode_reader.cpp formats/apgcode_writer.cpp formats/canvas.cpp formats/coordinate_reader.cpp
  formats/detect.cpp formats/job_reader.cpp formats/known_patterns.cpp formats/list_writers.cpp
  formats/load.cpp formats/macrocell_reader.cpp formats/macrocell_writer.cpp formats/pattern_info.cpp
  formats/picture_reader.cpp formats/preamble.cpp formats/rle_header.cpp formats/rle_reader.cpp
  formats/rle_stream.cpp formats/rle_writer.cpp formats/save.cpp formats/snapshot.cpp
  generate/scatter.cpp generate/soup.cpp
  io/byte_source.cpp io/output.cpp io/text_decoder.cpp io/text_reader.cpp
  rules/hensel.cpp rules/parse_rule.cpp rules/rule_name.cpp)
target_compile_definitions(tilelife_patterns PRIVATE ZLIB_CONST)
target_link_libraries(tilelife_patterns PUBLIC fmt::fmt ZLIB::ZLIB)

find_package(CLI11 2 REQUIRED)
find_package(TBB REQUIRED)
find_package(PNG REQUIRED)
find_package(GIF 5.1 REQUIRED)

add_library(tilelife_commands OBJECT
  analysis/analyst.cpp analysis/catalogue.cpp analysis/cell_list.cpp analysis/fate_text.cpp analysis/final_state.cpp
  analysis/recurrence.cpp analysis/separation.cpp analysis/settling.cpp analysis/trend.cpp analysis/vigil.cpp
  base/density_map.cpp
  batch/box_patterns.cpp batch/clerk.cpp batch/farm.cpp batch/job.cpp batch/ledger.cpp batch/supply.cpp
  bench/measurement.cpp bench/tables.cpp bench/workloads.cpp
  commands/bench_command.cpp commands/command.cpp commands/common_options.cpp commands/convert_command.cpp
  commands/batch_command.cpp commands/batch_options.cpp commands/fate_command.cpp commands/help.cpp commands/program.cpp commands/run_command.cpp
  pages/clusters.cpp pages/edge_labels.cpp pages/overview.cpp pages/page_printer.cpp pages/panels.cpp pages/scene.cpp
  pictures/animation.cpp pictures/bitmap.cpp pictures/chart.cpp pictures/png_writer.cpp
  run/expectations.cpp run/file_outputs.cpp run/runner.cpp run/stream_reports.cpp
  system/console.cpp system/machine.cpp system/signals.cpp)
target_compile_definitions(tilelife_commands PRIVATE TILELIFE_VERSION="${PROJECT_VERSION}")
target_link_libraries(tilelife_commands PUBLIC fmt::fmt TBB::tbb ZLIB::ZLIB PNG::PNG GIF::GIF PRIVATE CLI11::CLI11)

add_executable(tilelife_program main.cpp)
set_target_properties(tilelife_program PROPERTIES OUTPUT_NAME tilelife)
target_link_libraries(tilelife_program PRIVATE tilelife_commands tilelife_patterns tilelife_kernel tilelife_tiles tilelife_team)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX QUIET)
if(MPI_CXX_FOUND)
  add_executable(tilelife-mpi cluster/mpi_main.cpp cluster/ranks.cpp)
  target_link_libraries(tilelife-mpi PRIVATE tilelife_commands tilelife_patterns tilelife_kernel tilelife_tiles tilelife_team MPI::MPI_CXX)
endif()
