# shellcheck shell=bash
# Installs the package lists in tools/packages into cached prefixes. Progress goes to stderr,
# so that `./start run --json` prints nothing but JSON.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${PITCHLAB_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/pitchlab}

say() { echo "pitchlab: $*" >&2; }

die() {
  say "$@"
  exit 1
}

# Prints the path of a program that can install conda packages.
find_installer() {
  local candidate
  for candidate in micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" "$cache/bin/micromamba"; do
    if [ -n "$candidate" ] && type -P "$candidate"; then return; fi
  done
  "$root/tools/fetch-micromamba" "$cache/bin/micromamba" || return
  echo "$cache/bin/micromamba"
}

# install_packages LIST: prints the prefix that holds tools/packages/LIST.txt, installing it if need be.
# The prefix is named after the list's contents, so a changed list never meets stale packages.
install_packages() {
  local list=$root/tools/packages/$1.txt packages prefix installer
  mapfile -t packages < <(grep -v '^#' "$list")
  prefix=$cache/$1-$(echo "${packages[*]}" | sha256sum | cut -c1-12)
  if [ ! -e "$prefix/.complete" ]; then
    [ "$(uname -sm)" = "Linux x86_64" ] || die "the pinned packages are for Linux on x86-64; see docs/building.md"
    mkdir -p "$cache" || return
    exec 9>"$cache/install.lock"
    flock 9
  fi
  if [ ! -e "$prefix/.complete" ]; then
    installer=$(find_installer) || return
    say "installing the $1 packages into $prefix (once)"
    rm -rf "$prefix"
    "$installer" create --yes --prefix "$prefix" --override-channels --channel conda-forge "${packages[@]}" >&2 ||
      die "${installer##*/} could not install $list; its message is above"
    touch "$prefix/.complete"
  fi
  echo "$prefix"
}

# configure FOLDER [OPTION...]: sets up a build with the pinned packages afresh.
configure() {
  local prefix headers
  prefix=$(install_packages build) && headers=$(install_packages cuda-headers) || return
  # Flags left by another toolchain or an active conda environment do not suit this compiler.
  env -u CXXFLAGS -u CPPFLAGS -u LDFLAGS -u NVCC_PREPEND_FLAGS PITCHLAB_PREFIX="$prefix" PATH="$prefix/bin:$PATH" \
    cmake --fresh -Wno-unused-cli --preset pinned -S "$root" -B "$root/$1" \
    -DPITCHLAB_LIBRARY_HEADERS="$headers/targets/x86_64-linux/include" "${@:2}" >&2
}

# build TARGET...: configures on first use, then builds into build/. Quiet when there is nothing to do.
build() (
  prefix=$(install_packages build) && headers=$(install_packages cuda-headers) || exit
  cd "$root" || exit
  mkdir -p build
  exec 8>build/build.lock
  flock 8
  if [ "$(cat build/configured-for 2>/dev/null)" != "$prefix $headers $root" ]; then
    configure build || exit
    echo "$prefix $headers $root" >build/configured-for
  fi
  set -o pipefail
  env PATH="$prefix/bin:$PATH" ninja -C build "$@" |
    sed --unbuffered '/Entering directory\|Re-checking globbed\|no work to do/d' >&2
)

# Google Benchmark has a prefix of its own, so that only those who measure need it.
build_benchmarks() {
  local prefix package
  prefix=$(install_packages build) && package=$(install_packages bench)/lib/cmake/benchmark && build pitchlab || return
  if ! grep -qs "^benchmark_DIR:.*=$package\$" "$root/build/CMakeCache.txt"; then
    PATH=$prefix/bin:$PATH cmake -B "$root/build" -S "$root" -DPITCHLAB_BUILD_BENCHMARKS=ON -Dbenchmark_DIR="$package" >&2 || return
  fi
  build pitchlab_benchmarks
}

# start_private_display WIDTHxHEIGHT: an Xvfb with the pinned Mesa until the script ends, and the test packages in PATH.
start_private_display() {
  local test_prefix number
  test_prefix=$(install_packages test)
  export PATH=$test_prefix/bin:$PATH
  scratch=$(mktemp -d)
  mkfifo "$scratch/display"
  # Xvfb picks a free display, and writes its number when it is ready.
  Xvfb -displayfd 3 -screen 0 "$1x24" -nolisten tcp -noreset 3>"$scratch/display" >"$scratch/log" 2>&1 &
  xvfb=$!
  trap 'kill "$xvfb" 2>/dev/null; rm -rf "$scratch"' EXIT
  read -r -t 30 number <"$scratch/display" || die "Xvfb did not start: $(cat "$scratch/log")"
  export DISPLAY=:$number
  unset WAYLAND_DISPLAY

  # Mesa and what it needs, but none of the prefix's other libraries.
  mkdir "$scratch/gl"
  ln -s "$test_prefix/lib/libGLX_mesa.so.0" "$scratch/gl"
  ldd "$test_prefix/lib/libGLX_mesa.so.0" | grep -o "$test_prefix/[^ ]*" | xargs ln -s -t "$scratch/gl"
  export LD_LIBRARY_PATH=$scratch/gl${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}
