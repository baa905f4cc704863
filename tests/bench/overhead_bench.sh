#!/bin/sh
# Builds overhead_bench.c against a shipped tree and CUDA, and runs it.
set -eu
here=$(dirname "$0")
if [ $# -ne 1 ] || [ ! -f "$1/lib/libhone.so" ]; then
    echo "usage: $0 SHIPPED_DIR" >&2
    exit 2
fi
shipped=$(cd "$1" && pwd)
cuda=${CUDA_PATH:-/usr/local/cuda}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cc -std=c11 -O2 -D_GNU_SOURCE "$here/overhead_bench.c" "$here/bench.c" -o "$scratch/overhead_bench" \
    -I"$shipped/include" -isystem "$cuda/include" -L"$shipped/lib" -L"$cuda/lib64" -L"$cuda/lib64/stubs" \
    -lhone -lcuda -lcudart
LD_LIBRARY_PATH="$shipped/lib:$cuda/lib64${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" "$scratch/overhead_bench"
