#!/bin/sh
# Builds potrf_bench.c against a shipped tree and cuSOLVER, and runs it.
set -eu
if [ $# -lt 1 ] || [ ! -f "$1/lib/libhone.so" ]; then
    echo "usage: $0 SHIPPED_DIR [lower|upper]" >&2
    exit 2
fi
shipped=$(cd "$1" && pwd)
shift
cuda=${CUDA_PATH:-/usr/local/cuda}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cc -std=c11 -O2 -D_GNU_SOURCE "$(dirname "$0")/potrf_bench.c" -o "$scratch/potrf_bench" \
    -I"$shipped/include" -isystem "$cuda/include" -L"$shipped/lib" -L"$cuda/lib64" \
    -Wl,-rpath-link,"$cuda/lib64" -lhone -lcusolver -lcudart -lm
LD_LIBRARY_PATH="$shipped/lib:$cuda/lib64${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" "$scratch/potrf_bench" "$@"
