#!/bin/sh
# Builds a benchmark against a shipped tree and NVIDIA's libraries, and runs it.
set -eu
here=$(dirname "$0")
case ${1:-} in
conversions) vendor=cusparse ;;
level1) vendor=cublas ;;
overhead) vendor=cuda ;;
potrf | solvers) vendor=cusolver ;;
*) vendor= ;;
esac
if [ -z "$vendor" ] || [ ! -f "${2:-}/lib/libhone.so" ]; then
    echo "usage: $0 conversions|level1|overhead SHIPPED_DIR | potrf|solvers SHIPPED_DIR [lower|upper]" >&2
    exit 2
fi
name=$1_bench
shipped=$(cd "$2" && pwd)
shift 2
cuda=${CUDA_PATH:-/usr/local/cuda}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cc -std=c11 -O2 -D_GNU_SOURCE "$here/$name.c" "$here/gpu_bench.c" -o "$scratch/$name" \
    -I"$shipped/include" -isystem "$cuda/include" -L"$shipped/lib" -L"$cuda/lib64" -L"$cuda/lib64/stubs" \
    -Wl,-rpath-link,"$cuda/lib64" -lhone -l"$vendor" -lcudart -lm
LD_LIBRARY_PATH="$shipped/lib:$cuda/lib64${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" "$scratch/$name" "$@"
