#!/usr/bin/env bash
# Copies the header that build.rs generates into include/.
set -euo pipefail
cd "$(dirname "$0")/.."
out_dir=$(cargo check --message-format=json-render-diagnostics |
  sed -n 's/.*"build-script-executed".*"KDPP_TARGET".*"out_dir":"\([^"]*\)".*/\1/p')
cp "$out_dir/kdpp.h" include/kdpp.h
