"""hone.linalg on other libraries' arrays, through DLPack. Those that are not installed are skipped."""

import contextlib
import gc
import types

import hone
import numpy as np
import pytest
from hone import _staging, linalg
from hone._library import default_library
from hone._recipes import Recipe
from matrices import assert_same, definite, random, well_conditioned


class Bare:
    """It has only the first version of the protocol."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__(stream=stream)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


class Foreign(Bare):
    """Of a library that hone does not know."""

    def __array_namespace__(self):
        def wrapped(function):
            return lambda x, *rest, **named: Foreign(function(x.array, *rest, **named))

        functions = {name: wrapped(getattr(np, name)) for name in ("astype", "reshape", "broadcast_to", "asarray")}
        return types.SimpleNamespace(from_dlpack=lambda x: Foreign(np.from_dlpack(x)), float64=np.float64, **functions)


def with_torch(device):
    torch = pytest.importorskip("torch")
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("it needs a GPU")
    return lambda a: torch.from_numpy(a).to(device), lambda x: x.cpu().numpy()


def with_cupy():
    return pytest.importorskip("cupy").asarray, lambda x: x.get()


def with_jax():
    return pytest.importorskip("jax.numpy").asarray, np.asarray


LIBRARIES = {
    "foreign": lambda: (Foreign, lambda x: x.array),
    "torch": lambda: with_torch("cpu"),
    "torch_gpu": lambda: with_torch("cuda"),
    "cupy": with_cupy,
    "jax": with_jax,
}


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize("dtype", [np.float32, np.complex64])
def test_results_are_of_the_callers_kind(library, dtype):
    convert, back = LIBRARIES[library]()
    a, b = definite(dtype, 2, 1, 4, 4), random(dtype, 3, 4, 2)
    calls = [("solve", a, b), ("matmul", a, b), ("cholesky", a), ("inv", a), ("qr", b), ("slogdet", a), ("svdvals", b)]
    for name, *arguments in calls:
        actual, expected = getattr(linalg, name)(*map(convert, arguments)), getattr(np.linalg, name)(*arguments)
        for ours, theirs in zip(actual, expected, strict=True) if isinstance(actual, tuple) else [(actual, expected)]:
            assert type(ours) is type(convert(a))
            assert_same(back(ours), theirs)


@pytest.mark.parametrize("library", [name for name in LIBRARIES if name != "foreign"])
def test_the_functions_that_use_the_arrays_own_arithmetic(library):
    convert, back = LIBRARIES[library]()
    a, b = well_conditioned(np.complex64, 4, 4), random(np.complex64, 4, 2)
    assert_same(back(linalg.lu_solve(linalg.lu_factor(convert(a)), convert(b))), np.linalg.solve(a, b))
    for driver in ("svd", "qr"):
        actual = linalg.lstsq(convert(a[:, :3].copy()), convert(b), driver=driver)
        for ours, theirs in zip(actual[:2], np.linalg.lstsq(a[:, :3], b, rcond=None), strict=False):
            assert_same(back(ours), theirs)


def test_a_foreign_array_is_converted_by_its_own_library():
    assert linalg.inv(Foreign(2 * np.eye(2, dtype=int))).array.tolist() == [[0.5, 0], [0, 0.5]]


def test_a_bare_array_on_the_cpu_gives_numpys():
    assert_same(linalg.inv(Bare(2 * np.eye(2))), np.eye(2) / 2)


def test_a_result_outlives_its_maker_in_either_version_of_dlpack():
    owner = np.arange(6.0)
    array = hone.Array(owner, owner.ctypes.data, (1, 0), hone._elements.FLOAT64, (2, 3))
    array.__dlpack__()
    taken = [np.from_dlpack(array), np.from_dlpack(Bare(array))]
    del owner, array
    gc.collect()
    assert [x.tolist() for x in taken] == [[[0, 1, 2], [3, 4, 5]]] * 2


def test_torchs_lazy_conjugates_and_its_bfloat16():
    torch = pytest.importorskip("torch")
    a = torch.from_numpy(well_conditioned(np.complex128, 3, 3))
    torch.testing.assert_close(linalg.inv(a.mH), torch.linalg.inv(a.mH))
    ones = torch.ones(2, 1024, dtype=torch.bfloat16)
    torch.testing.assert_close(linalg.matmul(ones, ones.T), torch.full((2, 2), 1024, dtype=torch.bfloat16))
    with pytest.raises(BufferError, match="require gradient"):
        linalg.inv(a.requires_grad_())


def test_arrays_on_two_devices_are_refused():
    elsewhere = types.SimpleNamespace(__dlpack__=None, __dlpack_device__=lambda: (2, 1))
    with pytest.raises(ValueError, match="on the CPU and cuda:1"):
        linalg.solve(np.eye(2), elsewhere)


@pytest.mark.parametrize(
    ("call", "routines"),
    [
        (linalg.inv, ["inverse"]),
        (linalg.svd, ["gesvd"]),
        (linalg.eigvalsh, ["syev"]),
        (lambda a: linalg.matmul(a, a.swapaxes(1, 2)[:1]), ["gemm"]),
        (lambda a: linalg.solve_triangular(a, a[..., :2]), ["matcopy", "trsm"]),
        (lambda a: linalg.cho_solve((a, True), a[..., :2]), ["matcopy", "potrs"]),
    ],
)
def test_rows_cost_no_copy_where_a_routine_can_take_the_transpose(call, routines, monkeypatch):
    made = []
    finish = Recipe.finish
    monkeypatch.setattr(Recipe, "finish", lambda self, *rest: made.extend(self._steps) or finish(self, *rest))
    call(definite(np.float32, 11, 7, 7))
    assert [step[0] for step in made] == routines


def test_arrays_of_the_cpu_can_travel_to_another_memory(monkeypatch):
    """The host executor stands in for a GPU."""
    library = default_library()
    monkeypatch.setitem(library._devices, None, library.device(None)._replace(name="elsewhere"))
    transfers, transfer = [], _staging._native.transfer
    monkeypatch.setattr(_staging._native, "transfer", lambda *given: transfers.append(given[-1]) or transfer(*given))
    a, b = well_conditioned(np.float64, 50, 4, 4)[::-1], random(np.float64, 50, 4, 100)[..., :2]
    assert_same(linalg.solve(a, b), np.linalg.solve(a, b))
    assert transfers == [a.nbytes, b.nbytes, b.nbytes]


@pytest.mark.parametrize("library", ["torch_gpu", "cupy"])
def test_work_goes_on_the_callers_stream_without_waiting(library):
    convert, back = LIBRARIES[library]()
    torch = pytest.importorskip("torch")
    stream, a = torch.cuda.Stream(), random(np.float32, 1000, 8, 8)
    source, late = convert(a), convert(0 * a)
    late[...] = linalg.matmul(late, late)
    torch.cuda.synchronize()
    own = pytest.importorskip("cupy").cuda.ExternalStream(stream.cuda_stream) if library == "cupy" else None
    with torch.cuda.stream(stream), own or contextlib.nullcontext():
        linalg.matmul(late, late)
        torch.cuda._sleep(400_000_000)
        late[...] = source
        product = linalg.matmul(late, late)
        assert not stream.query()
    stream.synchronize()
    assert_same(back(product), a @ a)
