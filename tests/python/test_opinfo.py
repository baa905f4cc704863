"""PyTorch's own samples give the same results, gradients, strides and errors with and without `hone run`."""

import pathlib

import pytest
from running import run_python, tallies_in

torch = pytest.importorskip("torch")

PROGRAM = pathlib.Path(__file__).with_name("opinfo_samples.py")
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
TYPES = ["float32", "float64", "complex64", "complex128"]


def difference(actual, expected):
    """Over the largest entry, in units of the square root of eps: some samples' gradients are ill conditioned."""
    if not expected.is_floating_point() and not expected.is_complex():
        return 0 if torch.equal(actual, expected) else float("inf")
    if not torch.equal(actual.isfinite(), expected.isfinite()):
        return float("inf")
    actual, expected = actual[expected.isfinite()], expected[expected.isfinite()]
    if expected.numel() == 0:
        return 0
    return (
        float((actual - expected).abs().max() / expected.abs().max().clamp(min=1))
        / torch.finfo(actual.dtype).eps ** 0.5
    )


def faults_of(actual, expected):
    if actual.keys() != expected.keys():
        yield f"{actual.get('error', 'no error')}, not {expected.get('error', 'no error')}"
        return
    for part in expected.keys() - {"inputs"}:
        ours, theirs = actual[part], expected[part]
        if isinstance(ours, str) or isinstance(theirs, str) or len(ours) != len(theirs):
            if str(ours) != str(theirs):
                yield f"{part}: {ours}, not {theirs}"
        elif (worst := max(map(difference, ours, theirs), default=0)) > 1:
            yield f"{part} differ by {worst:.3g} sqrt(eps)"


@pytest.mark.parametrize("dtypes", ["float32,complex128", "float64,complex64"] if DEVICE == "cpu" else TYPES)
def test_samples_agree(dtypes, tmp_path):
    plain, served = tmp_path / "plain.pt", tmp_path / "served.pt"
    run_python(PROGRAM, DEVICE, dtypes, plain, under_hone=False)
    summary = run_python(PROGRAM, DEVICE, dtypes, served, plain, HONE_TORCH="all" if DEVICE == "cuda" else "cpu").stderr
    actual, expected = torch.load(served), torch.load(plain)
    print(len(expected), "samples;", summary)
    faults = [f"{name}: {fault}" for name in expected for fault in faults_of(actual[name], expected[name])]
    assert not faults, "\n".join(faults[:: len(faults) // 50 + 1])
    assert sum(taken > 0 for taken, _ in tallies_in(summary).values()) == 13
    assert sum(isinstance(result.get("gradients"), list) for result in expected.values()) > 0.8 * len(expected)
