#!/bin/sh
# Unpacks ROCm's device library under a directory, unless the machine has one. Only AMD kernels that call math
# functions need it, so going without it is no failure.
set -eu

[ $# -eq 1 ] || { echo "usage: $0 DIRECTORY" >&2 && exit 2; }

for directory in "${HONE_DEVICE_LIBRARY:-}" "${ROCM_PATH:-/opt/rocm}/amdgcn/bitcode" "$1/lib/amdgcn/bitcode"; do
    [ ! -f "$directory/ocml.bc" ] || exit 0
done

mkdir -p "$(dirname "$1")"
prefix=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
if ! command -v micromamba >/dev/null ||
    ! micromamba create --yes --quiet --override-channels --channel conda-forge --no-deps --prefix "$prefix" \
        rocm-device-libs=6.4.3; then
    echo "Going on without ROCm's device library, which micromamba would get. AMD kernels need it for exp and the like." >&2
fi
