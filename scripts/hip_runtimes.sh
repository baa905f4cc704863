#!/bin/sh
# Unpacks real HIP libraries, headers and a hipcc under a directory, and prints their prefixes as a list for CMake's
# HONE_HIP_PREFIXES. They are not installed, because every hone process on the machine would then load one.
set -eu

[ $# -eq 1 ] || { echo "usage: $0 DIRECTORY" >&2 && exit 2; }
mkdir -p "$1"
cd "$1"

# The library, the headers and the compiler, with whichever of their dependencies the machine lacks.
from_debian() {
    mkdir -p "$1/archives"
    lacking=$(apt-get install --simulate --no-install-recommends hipcc | awk '$1 == "Inst" { print $2 }')
    # shellcheck disable=SC2086 # a list of names
    (cd "$1/archives" && apt-get download -qq hipcc libamdhip64-dev $lacking)
    for archive in "$1"/archives/*.deb; do
        dpkg-deb --extract "$archive" "$1/root"
    done
    mv "$1"/root/usr/* "$1"
    rm -r "$1/archives" "$1/root"
    # Told where its parts lie, and that there is no GPU to ask about.
    cat >"$1/hipcc" <<'END'
#!/bin/sh
root=$(dirname "$0")
export HIP_PLATFORM=amd HIP_PATH="$root" ROCM_PATH="$root" PERL5LIB="$root/share/perl5:$root/bin"
export HCC_AMDGPU_TARGET=gfx90a LD_LIBRARY_PATH="$root/lib/$(cc -print-multiarch)"
HIP_CLANG_PATH=$(dirname "$(ls "$root"/lib/llvm-15/bin/clang /usr/lib/llvm-15/bin/clang 2>/dev/null | tail -n 1)")
DEVICE_LIB_PATH=$(dirname "$(find "$root" -name ockl.bc)")
export HIP_CLANG_PATH DEVICE_LIB_PATH
exec perl "$root/bin/hipcc.pl" -I"$root/include" "$@"
END
    chmod +x "$1/hipcc"
}

from_conda() {
    micromamba create --yes --quiet --channel conda-forge --prefix "$PWD/$1" "$2" ${3:+"$3"}
}

# conda-forge's HIP has no headers, but its Triton carries AMD's.
from_triton() {
    from_conda "$1/triton" "triton=$2" --no-deps
    mv "$(find "$1/triton" -type d -path '*/backends/amd/include')" "$1"
    rm -r "$1/triton"
}

prefixes=
unpack() {
    if [ ! -f "$2/unpacked" ]; then
        rm -rf "$2"
        "$@" >&2
        touch "$2/unpacked"
    fi
    prefixes=${prefixes:+$prefixes;}$PWD/$2
}

unpack from_debian debian
unpack from_conda library-6 hip-runtime-amd=6.3
unpack from_triton headers-6 3.1.0
unpack from_triton headers-7 3.6.0
echo "$prefixes"
