find_package(fmt 8 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(PNG REQUIRED)
# For MD5 and SHA-256. Loading OpenSSL would add half to the time of a short run.
find_path(NETTLE_INCLUDE_DIR nettle/sha2.h REQUIRED)
find_library(NETTLE_LIBRARY nettle REQUIRED)

add_layer(support USES model LINKS fmt::fmt ZLIB::ZLIB ICU::uc "${NETTLE_LIBRARY}")
target_include_directories(tilelife_support SYSTEM PRIVATE "${NETTLE_INCLUDE_DIR}")
target_compile_definitions(tilelife_support PUBLIC ZLIB_CONST TILELIFE_VERSION="${PROJECT_VERSION}")
add_layer(patterns USES support stacks)
add_layer(analysis USES patterns)

# The library makes no animations, and must build without giflib.
set(gif_source "${CMAKE_CURRENT_SOURCE_DIR}/views/pictures/animation.cpp")
add_layer(views USES support LINKS PNG::PNG WITHOUT ${gif_source})

# As much of the tasks as the library needs.
file(GLOB batch_sources CONFIGURE_DEPENDS tasks/batch/*.cpp tasks/fate.cpp tasks/run/schedule.cpp)
add_library(tilelife_batch STATIC ${batch_sources})
target_link_libraries(tilelife_batch PUBLIC tilelife_analysis tilelife_views)

# What the public header declares, for both the shared library and the Python module.
file(GLOB public_sources CONFIGURE_DEPENDS library/*.cpp)
add_library(tilelife_public OBJECT ${public_sources})
target_include_directories(tilelife_public PUBLIC library/include)
target_link_libraries(tilelife_public PRIVATE tilelife_batch)
set_target_properties(tilelife_batch tilelife_public PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 20)

# These gain nothing from -O3 but a longer build.
foreach(target IN ITEMS patterns analysis views batch public)
  target_compile_options(tilelife_${target} PRIVATE $<$<CONFIG:Release>:-O2>)
endforeach()

# Shared, so that its users need none of our dependencies' headers and see none of our symbols.
add_library(tilelife_library SHARED)
add_library(tilelife::tilelife ALIAS tilelife_library)
set_target_properties(tilelife_library PROPERTIES OUTPUT_NAME tilelife EXPORT_NAME tilelife VERSION ${PROJECT_VERSION} SOVERSION 2)
target_compile_features(tilelife_library INTERFACE cxx_std_17)
target_include_directories(tilelife_library PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/library/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(tilelife_library PRIVATE tilelife_public)

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(python)
endif()
if(NOT PROJECT_IS_TOP_LEVEL OR TILELIFE_PYTHON_ONLY)
  return()
endif()

find_package(GIF 5.1 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_path(HWLOC_INCLUDE_DIR hwloc.h REQUIRED)
find_library(HWLOC_LIBRARY hwloc REQUIRED)

add_layer(tasks USES analysis views LINKS tilelife_batch GIF::GIF "${HWLOC_LIBRARY}" WITHOUT ${batch_sources})
target_include_directories(tilelife_tasks SYSTEM PRIVATE "${HWLOC_INCLUDE_DIR}")
target_link_libraries(tilelife_tasks PRIVATE nlohmann_json::nlohmann_json)
target_sources(tilelife_tasks PRIVATE ${gif_source})
set_target_properties(tilelife_tasks PROPERTIES UNITY_BUILD_BATCH_SIZE 30)
add_layer(commands USES tasks)
target_compile_options(tilelife_tasks PRIVATE $<$<CONFIG:Release>:-O2>)
# The commands gain nothing even from -O2.
target_compile_options(tilelife_commands PRIVATE $<$<CONFIG:Release>:-O1>)
# Under the sanitizers, optimising these would take longer than their tests.
foreach(target IN ITEMS batch public tasks commands)
  target_compile_options(tilelife_${target} PRIVATE $<$<CONFIG:Sanitized>:-O0>)
endforeach()

add_executable(tilelife_program programs/main.cpp programs/counting_allocator.cpp)
set_target_properties(tilelife_program PROPERTIES OUTPUT_NAME tilelife)
target_link_libraries(tilelife_program PRIVATE tilelife_commands)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX QUIET)
if(MPI_CXX_FOUND)
  add_executable(tilelife-mpi programs/mpi_main.cpp programs/mpi_link.cpp programs/counting_allocator.cpp)
  target_link_libraries(tilelife-mpi PRIVATE tilelife_commands MPI::MPI_CXX)
endif()

add_subdirectory(install)
