# xsimd's package accepts only its own major version, so the version is checked afterwards.
find_package(xsimd REQUIRED)
if(xsimd_VERSION VERSION_LESS 8)
  message(FATAL_ERROR "tilelife needs xsimd 8 or later, and found ${xsimd_VERSION}")
endif()

set(isa_sources isa/scalar.cpp)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND isa_sources isa/sse2.cpp isa/avx2.cpp isa/avx512.cpp)
  set_property(SOURCE isa/avx2.cpp PROPERTY COMPILE_OPTIONS -mavx2)
  # Newer xsimd wants all three of these. g++ 12 warns falsely inside its own AVX-512 header.
  set_property(SOURCE isa/avx512.cpp PROPERTY COMPILE_OPTIONS
               -mavx512bw -mavx512dq -mavx512cd -Wno-uninitialized $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  list(APPEND isa_sources isa/neon.cpp)
endif()

# g++ would regroup the circuits' XORs, and lose the terms that they share.
set_property(SOURCE ${isa_sources} APPEND PROPERTY COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-tree-reassoc>)
set_property(SOURCE ${isa_sources} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)

add_library(tilelife_kernel STATIC registry.cpp rule_table.cpp self_check.cpp steps.cpp ${isa_sources})
set_target_properties(tilelife_kernel PROPERTIES UNITY_BUILD ON)
# Debian's xsimd target names an optional library that is not installed with it; only the headers are needed.
target_include_directories(tilelife_kernel SYSTEM PRIVATE $<TARGET_PROPERTY:xsimd,INTERFACE_INCLUDE_DIRECTORIES>)
