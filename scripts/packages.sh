#!/bin/sh
# Installs the packages that hone needs, and any that are given as arguments. Without apt it lists them.
set -eu

needed="gcc g++ libc6-dev cmake ninja-build pkg-config liblua5.4-dev libsqlite3-dev libopenblas-dev libjansson-dev
        libxxhash-dev libdw-dev libzstd-dev libcsv-dev libcmocka-dev libmsgpack-dev zlib1g-dev libblas-test liblapack-test
        python3-dev git dpkg-dev file procps groff-base $*"

missing_among() {
    for package in $1; do
        # An installed package may provide it under another name, as pkgconf does.
        printf '%s\n' "$installed" | grep -qxF -- "$package" || printf ' %s' "$package"
    done
}

# Nothing if ROCm or the user brings a compiler for AMD targets.
newest_clang() {
    if [ -z "${HONE_HIP_COMPILER:-}" ] && [ ! -x "${ROCM_PATH:-/opt/rocm}/llvm/bin/clang" ]; then
        apt-cache pkgnames clang- | sed -n 's/^clang-\([0-9][0-9]*\)$/\1/p' | sort -n | tail -n 1 |
            awk '$1 >= 17 { print "clang-" $1, "lld-" $1, "llvm-" $1 }'
    fi
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

can_install() {
    [ "$(id -u)" -eq 0 ] || command -v sudo >/dev/null
}

install_packages() {
    echo "Installing:$1"
    # shellcheck disable=SC2086 # a list of names
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $1 || return
    # Debian starts these at once and at every boot, but the tests run their own.
    for package in $1; do
        case $package in munge | slurmctld | slurmd)
            as_root service "$package" stop >/dev/null
            as_root update-rc.d "$package" disable
            ;;
        esac
    done
}

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    cat <<'END'
There is no apt here, so nothing is installed. hone needs a C compiler, CMake 3.22, Ninja and pkg-config;
the development files of Lua 5.4, SQLite 3.35, OpenBLAS, Jansson, xxHash, libcsv, libdw, msgpack-c and zlib, and
Zstandard as a static library; for the Python package, those of Python 3.10 or later;
for the tests, cmocka, procps, groff, a C++ compiler and Netlib's BLAS and LAPACK test programs;
and, for AMD targets, ROCm or a recent clang with lld and llvm.
END
    for program in cc cmake ninja pkg-config; do
        command -v $program >/dev/null || { echo "$program is missing." >&2 && exit 1; }
    done
    exit
fi

installed=$(dpkg-query -W -f '${db:Status-Status},${Package},${Provides}\n' | sed -n 's/^installed,//p' |
    tr ',' '\n' | awk '{ print $1 }')

missing=$(missing_among "$needed")
if [ -n "$missing" ]; then
    echo "Missing packages:$missing"
    if ! can_install; then
        echo "There is no sudo here. As root, run: apt-get install$missing" >&2
        exit 1
    fi
    as_root apt-get update -qq || echo "The package lists could not be updated; trying the old ones." >&2
    install_packages "$missing"
fi

# The host and NVIDIA GPUs need no clang, so going without it is no failure.
clang=$(missing_among "$(newest_clang)")
if [ -n "$clang" ] && ! { can_install && { [ -n "$missing" ] || as_root apt-get update -qq; } && install_packages "$clang"; }; then
    echo "Going on without$clang, which AMD targets need." >&2
fi
