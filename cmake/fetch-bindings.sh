#!/bin/sh
# Unpacks upstream's MLIR Python binding sources into $1, from Debian's source
# package. Needs no root, changes no apt setting and uses the machine's mirror.
set -eu
destination=$1
package=llvm-toolchain-19
archive=${package}_19.1.7.orig.tar.xz
sha256=ae498f3bc58ae2d9f64ef5f0c035c4240152bf015a5b7738b15c22e93bdc97ce
keyring=/usr/share/keyrings/debian-archive-keyring.gpg
[ -d "$destination/mlir/python" ] && exit 0

# The configured repositories, as lines of "URI SUITE". apt reads both forms of source
# file. Those whose downloaded lists say that they are Debian's come first.
repositories() {
  set -- --format '$(REPO_URI) $(RELEASE)' 'Component: main'
  {
    apt-get indextargets "$@" 'Origin: Debian' || true
    apt-get indextargets --no-release-info "$@" || true
  } 2>/dev/null | awk '!seen[$0]++'
}

# Only Debian's own archive passes: apt checks its signature, and we the file's digest.
fetch() {
  rm -rf lists "$archive"
  mkdir -p lists/partial
  echo "deb-src [signed-by=$keyring] $1 $2 main" >source.list
  set -- -qq -o Dir::Etc::SourceList="$work/source.list" -o Dir::Etc::SourceParts="$work/parts" \
    -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work" -o APT::Sandbox::User="$(id -un)"
  apt-get "$@" update &&
    apt-get "$@" source --download-only --tar-only "$package" &&
    echo "$sha256  $archive" | sha256sum --check --quiet
}

mkdir -p "$(dirname "$destination")"
work=$(mktemp -d "$destination.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir parts out
repositories >repositories
: >log
while read -r uri suite; do
  if fetch "$uri" "$suite" </dev/null >>log 2>&1; then
    tar -xJf "$archive" -C out --strip-components=1 --wildcards --no-wildcards-match-slash \
      '*/mlir/python' '*/mlir/lib/Bindings/Python' '*/mlir/LICENSE.TXT'
    mv out "$destination"
    exit 0
  fi
done <repositories

cat log - >&2 <<END
No apt source of this machine has Debian's $archive, which holds
the sources of MLIR's Python bindings. Do one of these, and run the set-up again:
  - add a mirror of Debian 12 or 13, with its main component, to apt's sources;
  - unpack the sources of llvm-project 19.1, and set PMNS_LLVM_SOURCE_DIR to that directory.
docs/installing.md has the details.
END
exit 1
