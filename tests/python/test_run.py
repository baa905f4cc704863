"""What `hone run` does to a Python program."""

import importlib.util
import os
import pathlib
import re
import subprocess

import pytest
from running import run_python, tallies_in

needs_torch = pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="it needs PyTorch")

PROGRAM = """
import torch
a = 4 * torch.eye(3).repeat(7, 1, 1)
for _ in range(2):
    print(torch.linalg.cholesky(a).sum().item())
torch.linalg.cholesky(a[:0])
"""


def test_a_program_keeps_its_own_startup_file_and_modules(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("print('started')")
    (tmp_path / "hone.py").write_text("print('its own')")
    program = "import sys, hone, sitecustomize; print(sitecustomize.__file__, sys.path[1], '_hone_run' in sys.modules)"
    done = run_python("-c", program, PYTHONPATH=str(tmp_path))
    assert done.stdout.splitlines() == ["started", "its own", f"{tmp_path}/sitecustomize.py {tmp_path} False"]


@needs_torch
def test_the_summary_and_the_trace_count_the_operators(tmp_path):
    done = run_python("-c", PROGRAM, options=["--trace", tmp_path / "calls"], HONE_TORCH="cpu")
    assert done.stdout.split() == ["42.0", "42.0"]
    assert tallies_in(done.stderr) == {"linalg_cholesky_ex": (2, 1)}
    assert done.stderr.startswith("hone: calls: 2 taken, 1 forwarded")
    assert (tmp_path / "calls").read_text().splitlines()[1:] == [
        "hone-trace/1 function=aten::linalg_cholesky_ex routine=potrf type=s upper=0 n=3 batch=7 calls=2"
    ]


@needs_torch
def test_a_forwarded_call_is_traced_for_tuning(tmp_path):
    """The program's own copy of the package takes over from that of `hone run`."""
    program = "import hone.torch; hone.torch.enable(device_type='cpu')" + PROGRAM
    package = importlib.util.find_spec("hone").submodule_search_locations[0]
    variables = {"HONE_TORCH": "cpu", "PYTHONPATH": package + "/.."}
    done = run_python("-c", program, options=["--trace", tmp_path / "calls"], **variables)
    assert "0 taken, 3 forwarded (2 not tuned; 1 empty" in done.stderr
    assert "routine=potrf type=s upper=0 n=3 batch=7 calls=2" in (tmp_path / "calls").read_text()


@needs_torch
@pytest.mark.parametrize(("setting", "remark"), [("0", "calls: 0 taken, 0 forwarded"), ("yes", "HONE_TORCH is 'yes'")])
def test_the_overrides_can_be_turned_off(setting, remark):
    done = run_python("-c", PROGRAM, HONE_TORCH=setting)
    assert (done.stdout.split(), tallies_in(done.stderr)) == (["42.0", "42.0"], {})
    assert remark in done.stderr


@needs_torch
def test_the_kalman_filter_gives_the_same_estimates_in_either_form():
    words = [pathlib.Path(os.environ["HONE_SOURCE"], "examples/kalman.py"), "--targets=20", "--steps=10"]
    plain = run_python(*words, "--form=covariance", under_hone=False, CUDA_VISIBLE_DEVICES="")
    served = run_python(*words, HONE_TORCH="cpu", CUDA_VISIBLE_DEVICES="")
    numbers = [[float(x) for x in re.findall(r"-?\d+\.\d+", done.stdout)[1:]] for done in (plain, served)]
    assert numbers[1] == pytest.approx(numbers[0], rel=1e-3)
    assert numbers[0][0] < 0.5
    assert tallies_in(served.stderr)["linalg_qr"] == (24, 0)


@needs_torch
def test_a_run_inside_a_run_counts_each_call_once():
    inner = "import os, sys; os.execv(sys.argv[1], ['hone', 'run', '--', sys.executable, '-c', sys.argv[2]])"
    done = run_python("-c", inner, os.environ["HONE_PROGRAM"], PROGRAM, HONE_TORCH="cpu")
    assert done.stderr.count("aten::") == 1
    assert tallies_in(done.stderr) == {"linalg_cholesky_ex": (2, 1)}


@needs_torch
def test_a_library_without_the_layout_routines_leaves_the_calls_to_pytorch(tmp_path):
    words = ["ship", "potrf", "--targets", "host", "--cache", os.environ["HONE_CACHE"], "--out", tmp_path]
    subprocess.run([os.environ["HONE_PROGRAM"], *words], check=True, capture_output=True)
    done = run_python("-c", PROGRAM, options=["--library", tmp_path], HONE_TORCH="cpu")
    assert (done.stdout.split(), tallies_in(done.stderr)) == (["42.0", "42.0"], {"linalg_cholesky_ex": (0, 3)})
    assert "this library has no smatcopy for host" in done.stderr
