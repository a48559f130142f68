# Everything needed to build and test tilelife without root. docs/install.md gives the commands.
name: tilelife
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake
  - make
  - tbb-devel
  - xsimd
  - fmt
  - zlib
  - nettle <4
  - icu
  - libpng
  - giflib
  - libhwloc
  - nlohmann_json
  - gtest
  - benchmark
  - python
  - numpy
  - pybind11
  - pytest
  - pip
  - setuptools
  - wheel
