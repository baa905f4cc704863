"""Builds a wheel of two routines, installs it into a new environment, and uses it there."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("scikit_build_core")

SOURCE = Path(__file__).resolve().parents[2]

# Nothing may lead from the new environment back to the build.
CLEAN = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "HONE_PROGRAM")}


def run(*command, check=True, env=CLEAN, **options):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=env, **options)
    assert (done.returncode == 0) == check, done.stdout
    return done.stdout


def build(folder, definitions, **options):
    settings = [f"--config-settings=cmake.define.{name}={value}" for name, value in definitions.items()]
    pip = [sys.executable, "-m", "pip", "wheel", "--no-build-isolation", "--no-deps", "--no-index"]
    return run(*pip, "--wheel-dir", folder, *settings, SOURCE, **options)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    cache = os.environ.get("HONE_CACHE", folder / "cache")
    build(folder, {"HONE_ROUTINES": "potrf,matcopy", "HONE_TARGETS": "host", "HONE_CACHE_DIR": cache})
    (path,) = folder.glob("*.whl")
    return path


@pytest.fixture(scope="module")
def programs(wheel, tmp_path_factory):
    """The bin/ of an environment that has only the wheel and NumPy."""
    home = tmp_path_factory.mktemp("an environment")
    run(sys.executable, "-m", "venv", "--without-pip", home)
    run(sys.executable, "-m", "pip", "--python", home / "bin/python", "install", "--no-deps", "--no-index", wheel)
    (packages,) = home.glob("lib/python*/site-packages")
    (packages / "numpy").symlink_to(Path(np.__file__).parent)
    return home / "bin"


def test_the_wheel_is_for_the_stable_abi_needs_only_numpy_and_has_no_more_than_the_package(wheel):
    assert wheel.name.startswith("hone_gpu-")
    assert "-cp310-abi3-" in wheel.name
    with zipfile.ZipFile(wheel) as archive:
        (metadata,) = (name for name in archive.namelist() if name.endswith("/METADATA"))
        lines = archive.read(metadata).decode().splitlines()
        names = {name for name in archive.namelist() if ".dist-info/" not in name and not name.endswith("/")}
    assert [line.split()[1].partition(">")[0] for line in lines if line.startswith("Requires-Dist:")] == ["numpy"]
    package = SOURCE / "runtime/python"
    written = {path for path in package.glob("hone/**/*") if path.is_file() and "__pycache__" not in path.parts}
    preloadable = {name for name in names if Path(name).match("hone/lib/libhone-*.so")}
    assert {"hone/lib/libhone-cuda.so", "hone/lib/libhone-rocm.so"} <= preloadable
    built = {"hone/_native.abi3.so", "hone/bin/hone", "hone/lib/libhone.so.0"} | preloadable
    assert names == built | {str(path.relative_to(package)) for path in written}


def test_the_command_and_the_module_have_the_version_of_the_wheel(wheel, programs, tmp_path):
    version = wheel.name.split("-")[1]
    assert run(programs / "hone", "--version") == f"hone {version}\n"
    assert run(programs / "python", "-m", "hone", "--version", cwd=tmp_path) == f"hone {version}\n"
    assert run(programs / "python", "-c", "import hone; print(hone.__version__)", cwd=tmp_path).startswith(version)


def test_hone_run_preloads_the_libraries_of_the_wheel(programs, tmp_path):
    script = "import os; print(open('/proc/self/maps').read(), os.listdir(os.environ['PYTHONPATH']))"
    output = run(programs / "hone", "run", "--", programs / "python", "-c", script, cwd=tmp_path)
    assert "site-packages/hone/lib/libhone-cuda.so" in output
    assert "sitecustomize.py" in output


def test_the_package_finds_its_kernels_and_its_program(programs, tmp_path):
    script = """
import hone, numpy as np
print(hone.linalg.cholesky(np.array([[4.0, 2], [2, 10]])).tolist())
source = "__global__ void count(int *x) { x[threadIdx.x] += threadIdx.x; }"
print(hone.run_kernel("count", source, 3, [np.ones(3, np.int32)], {"block_size_x": 3}, device="host")[0])
"""
    output = run(programs / "python", "-c", script, cwd=tmp_path, env=CLEAN | {"HONE_DEVICE": "host"})
    assert output == "[[2.0, 0.0], [1.0, 3.0]]\n[1 2 3]\n"


def test_missing_libraries_are_named_together(tmp_path):
    hidden = CLEAN | {"PKG_CONFIG_LIBDIR": str(tmp_path), "PKG_CONFIG_PATH": ""}
    output = build(tmp_path, {"PKG_CONFIG_USE_CMAKE_PREFIX_PATH": "OFF"}, check=False, env=hidden)
    assert "apt-get install liblua5.4-dev libsqlite3-dev libopenblas-dev libjansson-dev" in output


@pytest.mark.parametrize(
    ("given", "shipped"), [("", "host,sm_90,gfx1152"), ("gfx90a,sm_80", "host,gfx90a,sm_80"), ("host", "host")]
)
def test_without_targets_the_library_is_for_the_gpus_that_are_listed(given, shipped, tmp_path):
    program = tmp_path / "hone"
    program.write_text("""#!/bin/sh
[ "$1" = devices ] || exec echo "$@"
echo "device  architecture  units  wave  shared KiB  model
cuda:0  sm_90           132    32          48  NVIDIA H100  default
cuda:1  sm_90           132    32          48  NVIDIA H100
hip:0   gfx1152           4    32          64  AMD Radeon  integrated
host    host              1    32          64  AMD EPYC"
""")
    program.chmod(0o755)
    definitions = [f"-Dprogram={program}", f"-Dtargets={given}", "-Droutines=dot,potrf", "-Dcache=kept"]
    output = run("cmake", *definitions, "-P", SOURCE / "cmake/wheel/ship.cmake")
    assert output == f"ship dot potrf --targets {shipped} --cache kept --out .\n"
