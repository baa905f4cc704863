"""The overrides of PyTorch's operators: on a GPU if there is one, and otherwise on CPU tensors."""

import warnings

import pytest

torch = pytest.importorskip("torch")

import hone.torch  # noqa: E402
from hone import _native  # noqa: E402

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
TYPES = (torch.float32, torch.float64, torch.complex64, torch.complex128)
aten, linalg = torch.ops.aten, torch.linalg
needs_gpu = pytest.mark.skipif(DEVICE == "cpu", reason="it needs a GPU")


@pytest.fixture(autouse=True)
def runs(monkeypatch):
    """The programs that have run in hone."""
    programs, run = [], _native.run
    monkeypatch.setattr(_native, "run", lambda *arguments: programs.append(arguments[0]) or run(*arguments))
    torch.manual_seed(0)
    yield programs
    hone.torch.disable()


def enable():
    assert hone.torch.enable(take="all", device_type=DEVICE)


def definite(dtype, *shape):
    root = torch.randn(*shape, dtype=dtype, device=DEVICE)
    return root @ root.mH + shape[-1] * torch.eye(shape[-1], device=DEVICE)


def general(dtype, *shape):
    return torch.randn(*shape, dtype=dtype, device=DEVICE) / 2 + 4 * torch.eye(*shape[-2:], device=DEVICE).flip(0)


def leaves(results):
    return torch.utils._pytree.tree_leaves(results)


def assert_as_before(function, runs, *, is_taken=True):
    hone.torch.disable()
    expected = leaves(function())
    enable()
    runs.clear()
    actual = leaves(function())
    assert bool(runs) == is_taken
    assert [(x.shape, x.stride(), x.dtype) for x in actual] == [(x.shape, x.stride(), x.dtype) for x in expected]
    tolerance = 1000 * torch.finfo(expected[0].dtype).eps
    torch.testing.assert_close(actual, expected, rtol=tolerance, atol=tolerance)


def without_phases(results):
    return [x.abs() for x in results]


# With the outputs that only the gradients see. `a` is general, `p` positive definite, and `b` has three columns.
CALLS = {
    "cholesky": lambda a, p, b: [aten.linalg_cholesky_ex(p, upper=upper) for upper in (False, True)],
    "cholesky_solve": lambda a, p, b: [aten.cholesky_solve(b, p, upper) for upper in (False, True)],
    "cholesky_inverse": lambda a, p, b: [aten.cholesky_inverse(p, upper) for upper in (False, True)],
    "solve_triangular": lambda a, p, b: aten.linalg_solve_triangular(p, b, upper=True),
    "solve_triangular_right": lambda a, p, b: aten.linalg_solve_triangular(p, b.mT, upper=False, left=False),
    "lu_factor": lambda a, p, b: [aten.linalg_lu_factor_ex(x) for x in (a, b, b.mT, torch.cat([a, b, b], -1))],
    "solve": lambda a, p, b: [aten._linalg_solve_ex(a, x) for x in (b, b[..., 0], b[0, 0, :, 0])],
    "solve_right": lambda a, p, b: aten._linalg_solve_ex(a, b.mT, left=False),
    "solve_one_for_all": lambda a, p, b: aten._linalg_solve_ex(a[0, 0], b),
    "inv": lambda a, p, b: aten.linalg_inv_ex(a, check_errors=True),
    "det": lambda a, p, b: aten._linalg_det(a),
    "slogdet": lambda a, p, b: aten._linalg_slogdet(a),
    "qr": lambda a, p, b: [aten.linalg_qr(x, mode) for x in (b, b.mT) for mode in ("reduced", "complete", "r")],
    "lstsq": lambda a, p, b: [aten.linalg_lstsq(x, y, driver="gels") for x in (a, a[..., :2]) for y in (b, b[..., 0])],
    "lstsq_wide": lambda a, p, b: aten.linalg_lstsq(a[..., :2, :], b[..., :2, :], driver="gels"),
    "eigh": lambda a, p, b: [without_phases(aten._linalg_eigh(p, "U", vectors)) for vectors in (False, True)],
    "svd": lambda a, p, b: [without_phases(aten._linalg_svd(x, False, uv)) for x in (b, b.mT) for uv in (False, True)],
}

LAYOUTS = {
    "by_rows": lambda x: x,
    "by_columns": lambda x: x.mT.contiguous().mT,
    "every_other": lambda x: x.repeat_interleave(2, -1)[..., ::2],
    "batches_swapped": lambda x: x.transpose(0, 1).contiguous().transpose(0, 1),
    "expanded": lambda x: x[:1, :1].expand(x.shape),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", CALLS)
def test_every_output_is_as_before(name, layout, runs):
    for dtype in TYPES:
        inputs = (general(dtype, 2, 3, 4, 4), definite(dtype, 2, 3, 4, 4), general(dtype, 2, 3, 4, 3))
        inputs = [LAYOUTS[layout](x) for x in inputs]
        copies = [x.clone() for x in inputs]
        assert_as_before(lambda: CALLS[name](*inputs), runs)  # noqa: B023
        torch.testing.assert_close(inputs, copies, rtol=0, atol=0)


@pytest.mark.parametrize("layout", ["by_rows", "by_columns"])
def test_a_larger_cholesky_inverse_is_a_product(layout, runs):
    for dtype in TYPES:
        p = LAYOUTS[layout](definite(dtype, 2, 17, 17) / 17)
        assert_as_before(lambda: CALLS["cholesky_inverse"](None, p, None), runs)  # noqa: B023


def with_item(matrix):
    batch = torch.eye(2, device=DEVICE).repeat(3, 1, 1)
    batch[1] = matrix
    return batch


@pytest.mark.parametrize(
    "call",
    [
        lambda: linalg.cholesky(with_item(-1)),
        lambda: linalg.cholesky_ex(with_item(-1), check_errors=True),
        lambda: linalg.inv(with_item(1)),
        lambda: linalg.solve(with_item(1), with_item(1)),
        lambda: linalg.solve_ex(with_item(0), with_item(1), check_errors=True),
        lambda: linalg.lu_factor(with_item(1)),
        lambda: linalg.lstsq(with_item(torch.tensor([1, 0])), with_item(1), driver="gels"),
        lambda: linalg.svd(with_item(torch.nan)),
        lambda: linalg.eigh(with_item(torch.nan)),
        lambda: linalg.eigh(with_item(1), "X"),
        lambda: linalg.qr(with_item(1), "economic"),
        lambda: linalg.inv(with_item(1)[:, :1]),
        lambda: linalg.det(with_item(1).half()),
        lambda: linalg.det(with_item(1)[0, 0]),
        lambda: linalg.solve(with_item(1), with_item(1).double()),
        lambda: linalg.solve(with_item(1), with_item(1)[:2]),
        lambda: torch.cholesky_solve(with_item(1)[:, :1], with_item(1)),
    ],
)
def test_bad_input_ends_as_before(call):
    def ending():
        try:
            return [x.isnan().any().item() for x in leaves(tuple(call()))]
        except RuntimeError as error:
            return type(error), str(error)

    expected = ending()
    enable()
    assert ending() == expected


def test_a_failure_is_found_beyond_the_statuses_that_are_read_at_once(runs):
    a = torch.ones(2**18 + 5, 1, 1, device=DEVICE)
    a[-2] = 0
    enable()
    with pytest.raises(RuntimeError, match=f"Batch element {len(a) - 2}"):
        linalg.lu_factor_ex(a, check_errors=True)
    assert runs


def test_out_is_filled_as_before(runs):
    def into_out():
        out = torch.empty(5, 4, 4, dtype=torch.float64, device=DEVICE)
        assert linalg.inv(a, out=out) is out
        return out

    a = general(torch.float64, 5, 4, 4)
    assert_as_before(into_out, runs, is_taken=False)


def likelihood(p, b):
    factor = linalg.cholesky(p)
    return (b * torch.cholesky_solve(b, factor)).sum() + (
        linalg.slogdet(p + b).logabsdet + linalg.solve(p, b)[..., 0, 0]
    ).sum()


def test_vmap_and_second_derivatives(runs):
    p, b = definite(torch.float64, 3, 2, 2), general(torch.float64, 3, 2, 2)
    assert_as_before(lambda: torch.vmap(torch.func.grad(likelihood, (0, 1)))(p, b), runs)
    assert_as_before(lambda: torch.func.hessian(likelihood)(p[0], b[0]), runs)


@pytest.mark.parametrize("backend", ["aot_eager", pytest.param("inductor", marks=needs_gpu)])
def test_compiled_functions_reach_hone_without_breaking_their_graph(backend, runs):
    def step():
        torch.compiler.reset()
        loss = torch.compile(likelihood, backend=backend, fullgraph=True)(p, b)
        return loss, torch.autograd.grad(loss, p)

    p, b = definite(torch.float64, 3, 4, 4).requires_grad_(), general(torch.float64, 3, 4, 4)
    assert_as_before(step, runs)


def test_the_compiler_does_not_trace_a_kernel_between_its_graphs(runs):
    frames = []
    enable()
    a = general(torch.float64, 3, 4, 4)
    hook = torch._C._dynamo.eval_frame.set_eval_frame
    before = hook(lambda frame, *_: frames.append(frame.f_code.co_name) or torch._dynamo.types.ConvertFrameReturn())
    try:
        linalg.inv(a)
    finally:
        hook(before)
    assert runs
    assert frames == []


def test_inference_mode_and_subclasses(runs):
    class Tagged(torch.Tensor):
        pass

    enable()
    a = general(torch.float32, 3, 4, 4)
    with torch.inference_mode():
        assert linalg.inv(a).is_inference()
    assert type(linalg.inv(a.as_subclass(Tagged))) is Tagged
    assert linalg.inv(torch.nn.Parameter(a)).requires_grad
    assert len(runs) == 3


def test_only_tuned_calls_are_taken_by_default(runs):
    hone.torch.enable(device_type="cpu")
    assert linalg.cholesky(4 * torch.eye(3)).sum() == 6
    assert not runs


def test_a_call_that_the_vendor_does_faster_is_forwarded_though_hone_is_tuned_for_it(monkeypatch, runs):
    """Every program counts as tuned here, so only the limits decide."""
    prepare = _native.prepare

    def as_tuned(*arguments):
        program, _, scratch_bytes = prepare(*arguments)
        return program, 0, scratch_bytes

    monkeypatch.setattr(_native, "prepare", as_tuned)
    hone.torch.enable(device_type=DEVICE)
    linalg.eigh(definite(torch.float32, 129, 129))
    linalg.svd(general(torch.float32, 1024, 2), full_matrices=False)
    linalg.qr(general(torch.float32, 1025, 2))
    assert not runs
    linalg.qr(general(torch.float32, 1024, 2))
    assert len(runs) == 1


def test_enabling_is_silent_and_can_be_undone(runs, capfd):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        enable()
        enable()
    assert capfd.readouterr().err == ""
    assert hone.torch.is_enabled()
    linalg.det(with_item(1))
    hone.torch.disable()
    linalg.det(with_item(1))
    assert (len(runs), hone.torch.is_enabled()) == (1, False)


def test_an_unknown_version_is_left_alone(monkeypatch, runs):
    monkeypatch.setattr(torch, "__version__", "3.0.0")
    assert not hone.torch.enable(take="all", device_type=DEVICE)
    linalg.det(with_item(1))
    assert not runs


def all_calls(a, p, b, names=CALLS):
    return leaves([CALLS[name](a, p, b) for name in names])


def large_inputs():
    return (
        general(torch.float64, 2, 500, 4, 4),
        definite(torch.float64, 2, 500, 4, 4),
        general(torch.float64, 2, 500, 4, 3),
    )


@needs_gpu
@pytest.mark.parametrize("name", CALLS)
def test_a_side_stream_keeps_its_order(name):
    """The inputs arrive late, so work on another stream would not find them."""
    enable()
    inputs = large_inputs()
    expected, late = all_calls(*inputs, [name]), [torch.zeros_like(x) for x in inputs]
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(20_000_000)
        torch._foreach_copy_(late, inputs)
        actual = all_calls(*late, [name])
    torch.cuda.synchronize()
    torch.testing.assert_close(actual, expected, rtol=0, atol=0)


@needs_gpu
def test_a_graph_captures_the_calls_that_do_not_wait(runs):
    enable()
    names = [name for name in CALLS if not name.startswith(("inv", "lstsq", "eigh", "svd"))]
    held, later, graph = large_inputs(), large_inputs(), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        outputs = [*all_calls(*held, names), *linalg.inv_ex(held[0])]
    assert len(runs) > len(names)
    torch._foreach_copy_(held, later)
    graph.replay()
    torch.testing.assert_close(outputs, [*all_calls(*later, names), *linalg.inv_ex(later[0])], rtol=0, atol=0)
