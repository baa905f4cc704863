#!/bin/sh
# Installs what the slow and the long tests need, and configures build/ with it and with any CMake options given.
set -eu
cd "$(dirname "$0")/.."

scripts/packages.sh chromium fonts-dejavu-core munge slurmctld slurmd slurm-client
scripts/device_library.sh build/device-library
scripts/python_environment.sh build/python-environment

if command -v micromamba >/dev/null && command -v apt-get >/dev/null; then
    hip_prefixes=$(scripts/hip_runtimes.sh build/hip)
    set -- -DHONE_HIP_PREFIXES="$hip_prefixes" "$@"
else
    echo "Without apt and micromamba, only this machine's own HIP is tested against, if it has one." >&2
fi

# A directory that plain `cmake` has set up keeps its generator.
[ -f build/CMakeCache.txt ] || set -- -G Ninja "$@"
cmake -S . -B build "$@"
