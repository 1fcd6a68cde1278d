#!/usr/bin/env bash
# Installs the libraries in the folder $1, with the headers, a pkg-config file and a CMake package.
# Reads PREFIX, DESTDIR, and LIBDIR and INCLUDEDIR, which are absolute or relative to PREFIX.
set -euo pipefail
umask 022

build=$1
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../../..
if [[ ! -f $build/libkdpp.a ]]; then
  echo "there is no library in $build: run \`make\` first, as a user who has cargo" >&2
  exit 1
fi

# absolute PATH BASE
absolute() {
  case $1 in
  /*) printf '%s' "$1" ;;
  \~ | \~/*) printf '%s' "$HOME${1:1}" ;;
  *) printf '%s' "$2/$1" ;;
  esac
}

prefix=$(absolute "${PREFIX:-/usr/local}" "$PWD")
prefix=${prefix%/}
libdir=$(absolute "${LIBDIR:-lib}" "$prefix")
includedir=$(absolute "${INCLUDEDIR:-include}" "$prefix")
lib=${DESTDIR:-}$libdir
include=${DESTDIR:-}$includedir
version=$(sed -n 's/^version = "\(.*\)"$/\1/p' "$root/Cargo.toml")

mkdir -p "$lib/pkgconfig" "$lib/cmake/kdpp" "$include/kdpp"
install -m 644 "$root"/include/kdpp.h "$root"/include/kdpp.hpp "$include"
install -m 644 "$root"/include/kdpp/*.hpp "$include/kdpp"
install -m 644 "$build/libkdpp.a" "$lib"
if [[ -f $build/libkdpp.dylib ]]; then
  install -m 755 "$build/libkdpp.dylib" "$lib"
  system_libraries="-lm"
else
  abi=$(sed -n 's/^const ABI_VERSION: u32 = \(.*\);$/\1/p' "$root/build.rs")
  install -m 755 "$build/libkdpp.so" "$lib/libkdpp.so.$abi.${version#*.}"
  ln -sf "libkdpp.so.$abi.${version#*.}" "$lib/libkdpp.so.$abi"
  ln -sf "libkdpp.so.$abi" "$lib/libkdpp.so"
  system_libraries="-lutil -lrt -lpthread -lm -ldl"
fi

# A path as pkg-config wants it: spaces escaped, and under ${prefix} so that it can be moved.
pc_path() {
  local path=$1
  [[ $path != "$prefix"/* ]] || path="\${prefix}${path#"$prefix"}"
  printf '%s' "${path// /\\ }"
}

cat >"$lib/pkgconfig/kdpp.pc" <<END
prefix=$(pc_path "$prefix")
libdir=$(pc_path "$libdir")
includedir=$(pc_path "$includedir")

Name: kdpp
Description: Diverse subsets, as samples of k-determinantal point processes
Version: $version
Cflags: -I\${includedir}
Libs: -L\${libdir} -lkdpp
Libs.private: $system_libraries
END

literal() { printf '%s' "$1" | sed 's/[\\&|]/\\&/g'; }
for file in kdpp-config.cmake kdpp-config-version.cmake; do
  sed -e "s|@VERSION@|$version|" -e "s|@LIBDIR@|$(literal "$libdir")|" \
    -e "s|@INCLUDEDIR@|$(literal "$includedir")|" "$here/$file.in" >"$lib/cmake/kdpp/$file"
done
install -m 644 "$here/kdpp-targets.cmake" "$lib/cmake/kdpp"
echo "installed kdpp $version in ${DESTDIR:-}$prefix"
