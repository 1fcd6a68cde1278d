#!/usr/bin/env bash
# R CMD check, with the examples and the package's tests, on the library that make has built.
# Leaves the package installed in FOLDER/kdpp.Rcheck. Usage: check.sh LIBRARY FOLDER
set -euo pipefail

package=$(cd "$(dirname "$0")/.." && pwd)
rm -rf "$2"
mkdir -p "$2"
cd "$2"

echo 'CFLAGS += -Wall -Wextra -Werror -pedantic' >Makevars
# The check would ask the repositories for their packages; this one is empty and local.
mkdir -p repository/src/contrib
touch repository/src/contrib/PACKAGES
echo "options(repos = c(CRAN = 'file://$PWD/repository'))" >Rprofile
export KDPP_STATIC_LIBRARY=$1 R_MAKEVARS_USER=$PWD/Makevars R_PROFILE_USER=$PWD/Rprofile

R CMD build "$package" >build.log 2>&1 || { cat build.log; exit 1; }
_R_CHECK_TESTS_NLINES_=0 R CMD check --no-manual kdpp_*.tar.gz >check.log 2>&1 || true
if ! grep -q '^Status:' check.log || grep -Eq '^Status:.*(WARNING|ERROR)' check.log; then
  cat kdpp.Rcheck/00install.out check.log
  exit 1
fi
grep -h '^\[ FAIL' kdpp.Rcheck/tests/testthat.Rout | tail -1
grep -E 'NOTE$|^Status:' check.log
