#!/usr/bin/env bash
# Installs those of the named Debian packages that are missing, or says why it cannot.
# A package named after its command counts as present if that command is.
set -euo pipefail

missing=()
for package in "$@"; do
  if ! command -v "$package" >/dev/null &&
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
    missing+=("$package")
  fi
done
((${#missing[@]})) || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo --non-interactive "${as_root[@]}")
if ! command -v apt-get >/dev/null || ! "${as_root[@]}" true 2>/dev/null; then
  echo "cannot install ${missing[*]}: that needs apt-get and root" >&2
  exit 1
fi
"${as_root[@]}" apt-get update -qq >&2
"${as_root[@]}" apt-get install -qq --yes --no-install-recommends "${missing[@]}" >&2
