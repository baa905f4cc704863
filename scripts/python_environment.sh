#!/bin/sh
# Makes a Python for the package's tests and its type check under a directory, from conda-forge.
set -eu

[ $# -eq 1 ] || { echo "usage: $0 DIRECTORY" >&2 && exit 2; }

packages="python=3.12 numpy pytorch=2.10.*=cpu_generic* pytest hypothesis mypy pip scikit-build-core"
if [ "$(cat "$1/packages" 2>/dev/null)" = "$packages" ]; then
    exit
elif ! command -v micromamba >/dev/null; then
    echo "Without micromamba, the Python package is tested only if python3 has NumPy and pytest." >&2
    exit
fi

set -f
# shellcheck disable=SC2086 # a list of names
micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$(realpath -m "$1")" $packages
echo "$packages" >"$1/packages"
