# shellcheck shell=bash
# What the scripts share: installing packages, and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${TILELIFE_BUILD:-$root/build}

build_packages=(g++ cmake make libtbb-dev libxsimd-dev libfmt-dev zlib1g-dev nettle-dev libicu-dev libpng-dev libgif-dev
  libhwloc-dev nlohmann-json3-dev)
test_packages=(libgtest-dev libbenchmark-dev golly python3 python3-numpy netpbm procps time acl libopenmpi-dev openmpi-bin
  python3-dev pybind11-dev python3-pytest)

# Installs those of the named Debian packages that are missing, and says so first.
install_packages() {
  # In a conda environment, or on another system, the libraries are the user's own.
  if [[ -n ${TILELIFE_NO_INSTALL:-} || -d ${CONDA_PREFIX:-/none}/include/xsimd ]] || ! command -v apt-get >/dev/null; then
    return
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "tilelife: installing with apt-get: ${missing[*]}" >&2
  if ((EUID != 0)); then
    command -v sudo >/dev/null || {
      echo "tilelife: that needs root or sudo; docs/install.md shows a way without" >&2
      return 1
    }
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq >&2 </dev/null
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) || {
    echo "$output" >&2
    return 1
  }
}

# Builds the program alone, keeping standard input and output free for it.
build_program() {
  install_packages "${build_packages[@]}"
  [[ -x $build/tilelife ]] || echo "tilelife: building, which takes about a minute on two cores the first time" >&2
  [[ -f $build/Makefile || -f $build/build.ninja ]] || quietly cmake -S "$root" -B "$build" -DBUILD_TESTING=OFF
  quietly cmake --build "$build" --target tilelife_program --parallel "$(nproc)"
}

# Builds everything, passing any arguments on to cmake.
build_all() {
  install_packages "${build_packages[@]}" "${test_packages[@]}"
  quietly cmake -S "$root" -B "$build" -DBUILD_TESTING=ON "$@"
  cmake --build "$build" --parallel "$(nproc)"
}
