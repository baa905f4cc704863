#!/bin/sh
# Builds into build/sanitized with ASan and UBSan, and runs the tests that the arguments choose, as CTest takes them.
set -eu
cd "$(dirname "$0")/.."

# Up to GCC 13 the leak checker misreads some thread-local blocks of loaded kernels, and crashes at exit.
export ASAN_OPTIONS=intercept_tls_get_addr=0

# Twins are the same in both builds, so this one shares their cache.
cmake -S . -B build/sanitized -G Ninja -DHONE_WERROR=ON -DHONE_SANITIZE=address,undefined \
    -DHONE_CACHE_DIR="$PWD/build/cache"
cmake --build build/sanitized
ctest --test-dir build/sanitized --parallel "$(nproc)" --output-on-failure "$@"
