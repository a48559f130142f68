# shellcheck shell=bash
# Builds the engine's tests with plain threads in place of oneTBB, by a compiler and flags of choice.

# Any objects and libraries in `link_with` are linked too.
link_with=()

# Usage: build_engine_tests FOLDER 'KERNEL FILES' 'TEST FILES' COMPILER FLAGS...
build_engine_tests() {
  local folder=$1 kernels=$2 tests=$3 source name
  shift 3
  rm -rf "$folder"
  mkdir -p "$folder"
  for source in kernel/*.cpp tiles/*/*.cpp tests/race/plain_threads.cpp; do
    [[ $source == tiles/threads/tbb_threads.cpp ]] || echo "#include \"$source\""
  done >"$folder/engine.cpp"
  for name in support/{many_processors,reference_life} $tests; do echo "#include \"tests/$name.cpp\""; done >"$folder/tests.cpp"
  local gtest=/usr/src/googletest/googletest
  printf '#include "src/%s.cc"\n' gtest-all gtest_main >"$folder/gtest.cpp"
  {
    echo "-O0 -c $folder/gtest.cpp -o $folder/gtest.o"
    for name in tests engine; do echo "-c $folder/$name.cpp -o $folder/$name.o"; done
    for name in $kernels; do
      case $name in avx2) printf -- '-mavx2 ' ;; avx512) printf -- '-mavx512bw -mavx512dq -mavx512cd ' ;; esac
      echo "-c kernel/isa/$name.cpp -o $folder/$name.o"
    done
  } | xargs -P "$(nproc)" -L 1 "$@" -std=c++20 -I . -I "$gtest" -I "$gtest/include"
  "$@" "$folder"/*.o "${link_with[@]}" -o "$folder/tests"
}
