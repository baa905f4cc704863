#!/bin/sh
# Unpacks the headers of Debian 13's rocBLAS, rocSOLVER and hipSOLVER under a directory, and lists the libraries'
# symbols there, for CMake's HONE_ROCM_LIBRARIES. It downloads 620 MB, keeps 3, and installs nothing.
set -eu

[ $# -eq 1 ] || { echo "usage: $0 DIRECTORY" >&2 && exit 2; }
[ ! -f "$1/symbols.txt" ] || exit 0
mkdir -p "$1/apt/lists/partial"
cd "$1/apt"

# shellcheck disable=SC2016 # apt fills it in
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | head -n 1)
[ -n "$mirror" ] || { echo "$0: apt knows no mirror of Debian" >&2 && exit 1; }
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >sources.list

in_trixie() {
    apt-get -qq -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::State::Lists="$PWD/lists" -o Dir::State::Status=/dev/null -o Dir::Cache="$PWD/cache" "$@"
}

in_trixie update
in_trixie download librocblas-dev librocblas0 librocsolver-dev librocsolver0 libhipsolver-dev libhipsolver0 \
    libamdhip64-dev
for archive in *.deb; do
    dpkg-deb --extract "$archive" root
done
rm -rf ../include
mv root/usr/include ..
nm --dynamic --defined-only --just-symbols root/usr/lib/*/libroc*.so.0 root/usr/lib/*/libhipsolver.so.0 >symbols.txt
mv symbols.txt ..
cd ..
rm -r apt
