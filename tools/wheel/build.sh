#!/usr/bin/env bash
# Builds manylinux wheels into dist/, for the given versions of Python or for all, and tries each on glibc 2.17.
set -euo pipefail
cd "$(dirname "$0")/../.."

declare -A PYTHONS=([3.11]=3.11.17 [3.12]=3.12.15 [3.13]=3.13.16 [3.14]=3.14.8)
SHELL_TOOLS=(bash=5.2.37 coreutils=9.11 grep=3.12) # For test/installed.sh.
GLIBC=2.17
PLATFORM=manylinux_${GLIBC/./_}_x86_64
work=$PWD/build/manylinux
toolchain=$work/toolchain

say() { printf '==> %s\n' "$*" >&2; }
refuse() { echo "./dev wheel: $*" >&2 && exit 2; }

# environment DIRECTORY PACKAGE... leaves installed files alone, since a newer header would rebuild everything.
environment() {
  local directory=$1 verb=create
  shift
  [ "$(cat "$directory/packages" 2>/dev/null)" != "$*" ] || return 0
  [ ! -d "$directory/conda-meta" ] || verb=install
  say "Installing ${directory#"$PWD"/} from conda-forge"
  CONDA_OVERRIDE_GLIBC=$GLIBC micromamba $verb --yes --quiet --override-channels -c conda-forge -p "$directory" "$@"
  echo "$*" >"$directory/packages"
}

# Every version shares one build directory, so only the bindings are compiled again, and ccache keeps those.
build() {
  env -u CFLAGS -u CXXFLAGS -u LDFLAGS PATH="$toolchain/bin:$PATH" PMNS_TOOLCHAIN="$toolchain" \
    CCACHE_DIR="$work/ccache" CMAKE_BUILD_PARALLEL_LEVEL="${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" \
    "$python/bin/python" -m pip wheel --quiet --no-deps --no-build-isolation --wheel-dir "$stage/built" \
    -C build-dir="$work/cmake" -C cmake.define.CMAKE_TOOLCHAIN_FILE="$PWD/tools/wheel/toolchain.cmake" \
    -C cmake.define.CMAKE_CXX_COMPILER_LAUNCHER=ccache .
}

# Sets `wheel`.
repair() {
  PATH=$python/bin:$PATH auditwheel repair --plat "$PLATFORM" --only-plat --wheel-dir "$stage/repaired" \
    "$stage"/built/*.whl
  wheel=$(echo "$stage"/repaired/*.whl)
  "$python/bin/auditwheel" show "$wheel" | tr '\n' ' ' |
    grep -o "consistent with the following platform tag: *\"$PLATFORM\""
}

# The root holds CentOS 7's glibc, libgcc_s, Python and a shell. It has no compiler, no libstdc++ where the wheel
# would find it, and no network, so the dependencies are fetched first.
try_in_root() {
  "$python/bin/python" -m pip download --quiet --only-binary :all: --platform "$PLATFORM" \
    --platform manylinux2014_x86_64 --dest "$stage/wheels" "$wheel"
  "$toolchain/bin/bwrap" --unshare-all --die-with-parent --clearenv --proc /proc --dev /dev --tmpfs /tmp \
    --ro-bind "$toolchain/x86_64-conda-linux-gnu/sysroot/lib64" /lib64 \
    --ro-bind "$toolchain/lib/libgcc_s.so.1" /usr/lib64/libgcc_s.so.1 \
    --ro-bind "$python" /python --symlink /python/bin /bin --setenv PATH /python/bin \
    --ro-bind "$stage/wheels" /wheels --setenv PIP_FIND_LINKS /wheels --setenv PIP_NO_INDEX 1 \
    --setenv PIP_NO_CACHE_DIR 1 --ro-bind test/installed.sh /installed.sh \
    bash /installed.sh "/wheels/${wheel##*/}"
}

mapfile -t known < <(printf '%s\n' "${!PYTHONS[@]}" | sort -V)
[ $# -gt 0 ] || set -- "${known[@]}"
for version in "$@"; do
  [ -n "$version" ] && [ -n "${PYTHONS[$version]:-}" ] || refuse "Python must be one of ${known[*]}, not '$version'"
done
[ "$(uname -sm)" = "Linux x86_64" ] || refuse "wheels are built on x86-64 Linux; elsewhere, use: pip install ."
command -v micromamba >/dev/null ||
  refuse "micromamba must be on PATH, to fetch a toolchain for glibc $GLIBC; docs/installing.md has the other ways"

mapfile -t packages < <(grep -v '^#' tools/wheel/toolchain.txt)
environment "$toolchain" "${packages[@]}"
rm -rf dist
for version in "$@"; do
  python=$work/python$version
  stage=$work/stage
  rm -rf "$stage"
  environment "$python" "python=${PYTHONS[$version]}" pip=26.2.1 "${SHELL_TOOLS[@]}"
  "$python/bin/python" -m pip install --quiet --root-user-action=ignore -r tools/wheel/requirements.txt
  say "Building the wheel for Python $version"
  build
  repair
  say "Trying it on glibc $GLIBC"
  try_in_root
  say "Trying it on this system, with NumPy"
  PYTHON=$python/bin/python PIP_ONLY_BINARY=:all: test/installed.sh "${wheel}[numpy]"
  mkdir -p dist
  mv "$wheel" dist
done
du -h dist/*.whl
