"""hone.linalg beside NumPy."""

import concurrent.futures

import numpy as np
import pytest
from hone import linalg
from hypothesis import given, settings
from hypothesis import strategies as st
from matrices import TYPES, adjoint, assert_orthonormal, assert_same, definite, random, well_conditioned

seeded = settings(derandomize=True, max_examples=40, deadline=None, database=None)
types = st.sampled_from(TYPES)
sizes = st.integers(0, 6)
batches = st.lists(st.sampled_from([1, 2, 3, 2, 3, 0]), max_size=2).map(tuple)


def padded(a):
    larger = np.full([size + 2 for size in a.shape], np.nan if a.dtype.kind in "fc" else -1, a.dtype)
    inner = larger[(slice(1, -1),) * a.ndim]
    inner[...] = a
    return inner


def read_only(a):
    a = a.copy()
    a.flags.writeable = False
    return a


def misaligned(a):
    moved = np.zeros(a.nbytes + 1, np.uint8)[1:].view(a.dtype).reshape(a.shape)
    moved[...] = a
    return moved


# Each gives the same values in another layout.
layouts = st.sampled_from(
    [
        np.ascontiguousarray,
        np.asfortranarray,
        lambda a: np.ascontiguousarray(a.swapaxes(-1, -min(a.ndim, 2))).swapaxes(-1, -min(a.ndim, 2)),
        lambda a: np.flip(np.flip(a).copy()),
        lambda a: a[::-1].copy()[::-1],
        lambda a: a.repeat(2, -1)[..., ::2],
        lambda a: a.astype(a.dtype.newbyteorder()),
        padded,
        read_only,
        misaligned,
    ]
)


@st.composite
def batch_pairs(draw):
    batch = draw(batches)

    def narrowed():
        return tuple(draw(st.sampled_from([size, size, 1])) for size in batch)[draw(st.integers(0, len(batch))) :]

    return narrowed(), narrowed()


def spoiled_outside(a, *, lower, diagonal=True):
    """With NaN wherever a routine for that triangle must not read."""
    kept = np.tri(a.shape[-1], k=0 if diagonal else -1, dtype=bool)
    return np.where(kept if lower else kept.T, a, np.nan).astype(a.dtype)


def sides(dtype, batch, rows, columns):
    return random(dtype, rows) if columns is None else random(dtype, *batch, rows, columns)


columns = st.none() | sizes


@seeded
@given(types, batch_pairs(), st.none() | sizes, sizes, columns, layouts, layouts)
def test_matmul_broadcasts_matrices_and_vectors_in_any_layout(dtype, batch, m, k, n, first, second):
    a, b = random(dtype, k) if m is None else random(dtype, *batch[0], m, k), sides(dtype, batch[1], k, n)
    assert_same(linalg.matmul(first(a), second(b)), a @ b)


def test_matmul_sums_halves_in_floats():
    a = np.ones((2, 4096), np.float16)
    assert_same(linalg.matmul(a, a.T), np.full((2, 2), 4096, np.float16))


@seeded
@given(types, batches, sizes, st.booleans(), layouts)
def test_cholesky_reads_one_triangle(dtype, batch, n, upper, layout):
    a = definite(dtype, *batch, n, n)
    factor = np.linalg.cholesky(a)
    spoiled = layout(spoiled_outside(a, lower=not upper))
    assert_same(linalg.cholesky(spoiled, upper=upper), adjoint(factor) if upper else factor)


def numpys_solution(a, b):
    return np.linalg.solve(a, b[:, None])[..., 0] if b.ndim == 1 else np.linalg.solve(a, b)


@seeded
@given(types, batch_pairs(), sizes, columns, layouts, layouts)
def test_solve_broadcasts_and_leaves_its_inputs(dtype, batch, n, count, first, second):
    a, b = well_conditioned(dtype, *batch[0], n, n), sides(dtype, batch[1], n, count)
    given_a, given_b = first(a.copy()), second(b.copy())
    assert_same(linalg.solve(given_a, given_b), numpys_solution(a, b))
    assert np.array_equal(given_a, a)
    assert np.array_equal(given_b, b)


@seeded
@given(types, batch_pairs(), sizes, columns, st.booleans(), layouts, layouts)
def test_cho_solve_takes_either_factor(dtype, batch, n, count, lower, first, second):
    a, b = definite(dtype, *batch[0], n, n), sides(dtype, batch[1], n, count)
    factor = spoiled_outside(linalg.cholesky(a, upper=not lower), lower=lower)
    assert_same(linalg.cho_solve((first(factor), lower), second(b)), numpys_solution(a, b))


def operated(a, trans):
    return a if trans in (0, "N") else a.swapaxes(-1, -2) if trans in (1, "T") else adjoint(a)


operations = st.sampled_from([0, 1, 2, "N", "T", "C"])


@settings(seeded, max_examples=100)
@given(types, batch_pairs(), sizes, columns, operations, st.booleans(), st.booleans(), layouts)
def test_solve_triangular_has_scipys_options(dtype, batch, n, count, trans, lower, is_unit, layout):
    a, b = random(dtype, *batch[0], n, n) / 2, sides(dtype, batch[1], n, count)
    a = (np.tril(a, -1) if lower else np.triu(a, 1)) + np.eye(n, dtype=dtype) * (1 if is_unit else 2 + a)
    spoiled = layout(spoiled_outside(a, lower=lower, diagonal=not is_unit))
    assert_same(linalg.solve_triangular(spoiled, b, trans, lower, is_unit), numpys_solution(operated(a, trans), b))


@seeded
@given(types, batch_pairs(), sizes, columns, operations, layouts, layouts, st.sampled_from([np.int32, np.int64]))
def test_lu_solve_takes_what_lu_factor_gives(dtype, batch, n, count, trans, first, second, index):
    a, b = well_conditioned(dtype, *batch[0], n, n), sides(dtype, batch[1], n, count)
    lu, pivots = linalg.lu_factor(first(a))
    factors = (second(lu), second(pivots.astype(index)))
    assert_same(linalg.lu_solve(factors, b, trans), numpys_solution(operated(a, trans), b))


def test_lu_factor_counts_pivots_from_zero_as_scipy_does():
    lu, pivots = linalg.lu_factor([[1.0, 2.0, 3.0], [4.0, 4.0, 4.0]])
    assert (lu.tolist(), pivots.tolist(), pivots.dtype) == ([[4, 4, 4], [0.25, 1, 2]], [1, 1], np.int32)


@seeded
@given(types, batches, sizes, layouts)
def test_inverses_and_determinants(dtype, batch, n, layout):
    a = well_conditioned(dtype, *batch, n, n)
    assert_same(linalg.inv(layout(a)), np.linalg.inv(a))
    assert_same(linalg.det(layout(a)), np.linalg.det(a))
    for actual, expected in zip(linalg.slogdet(layout(a)), np.linalg.slogdet(a), strict=True):
        assert_same(actual, expected)


def test_slogdet_of_singular_and_huge_matrices():
    sign, logarithm = linalg.slogdet(np.stack([np.ones((4, 4)), -1e300 * np.eye(4)[[1, 0, 2, 3]]]))
    assert sign.tolist() == [0, -1]
    np.testing.assert_allclose(logarithm, [-np.inf, 4 * np.log(1e300)], rtol=1e-15)


@settings(seeded, max_examples=80)
@given(types, batches, sizes, sizes, st.sampled_from(["reduced", "complete", "r", "raw"]), layouts)
def test_qr_has_numpys_modes_and_signs(dtype, batch, m, n, mode, layout):
    a = well_conditioned(dtype, *batch, m, n)
    actual, expected = linalg.qr(layout(a), mode), np.linalg.qr(a, mode)
    for pair in [(actual, expected)] if mode == "r" else zip(actual, expected, strict=True):
        assert_same(*pair)


@seeded
@given(types, batches, sizes, st.sampled_from("LUlu"), layouts)
def test_eigh_reads_one_triangle(dtype, batch, n, triangle, layout):
    a = definite(dtype, *batch, n, n)
    spoiled = layout(spoiled_outside(a, lower=triangle in "Ll"))
    values, vectors = linalg.eigh(spoiled, triangle)
    assert_same(values, np.linalg.eigvalsh(a))
    assert_same(linalg.eigvalsh(spoiled, UPLO=triangle), values)
    assert_same(vectors * values[..., None, :] @ adjoint(vectors), a)
    assert_orthonormal(vectors)


@settings(seeded, max_examples=80)
@given(types, batches, sizes, sizes, st.booleans(), layouts)
def test_svd_is_thin_or_full(dtype, batch, m, n, is_full, layout):
    a, k = random(dtype, *batch, m, n), min(m, n)
    (u, values, vh), expected = linalg.svd(layout(a), is_full), np.linalg.svd(a, is_full)
    assert (u.shape, vh.shape) == (expected[0].shape, expected[2].shape)
    assert_same(values, expected[1])
    assert_same(linalg.svdvals(layout(a)), values)
    assert_same(u[..., :k] * values[..., None, :] @ vh[..., :k, :], a)
    assert_orthonormal(u)
    assert_orthonormal(adjoint(vh))


@seeded
@given(types, st.integers(1, 6), st.integers(1, 6), st.none() | st.integers(1, 3), st.sampled_from(["svd", "qr"]))
def test_lstsq_does_for_each_item_what_numpy_does_for_one(dtype, m, n, count, driver):
    a, b = np.stack([well_conditioned(dtype, m, n) * scale for scale in (1, 2)]), sides(dtype, (), m, count)
    actual = linalg.lstsq(a, b, driver=driver)
    x, residuals, rank, values = map(np.stack, zip(*(np.linalg.lstsq(item, b, rcond=None) for item in a), strict=True))
    assert_same(actual.solution, x)
    assert_same(actual.residuals, residuals if m > n else residuals.reshape(0))
    if driver == "svd":
        assert actual.rank.tolist() == rank.tolist()
        assert_same(actual.singular_values, values)


def test_lstsq_finds_the_least_norm_where_the_rank_is_low():
    a, b = np.array([[1.0, 1.0, 0.0]] * 4), np.arange(4.0)
    x, residuals, rank, _ = linalg.lstsq(a, b)
    assert_same(x, np.array([0.75, 0.75, 0]))
    assert (residuals.size, rank) == (0, 1)
    with pytest.raises(linalg.LinAlgError, match="full rank"):
        linalg.lstsq(a, b, driver="qr")


@pytest.mark.parametrize(
    ("first", "second"), [(int, int), (bool, np.float32), (np.float32, np.complex64), (np.complex64, np.float64)]
)
def test_types_are_promoted_as_in_numpy(first, second):
    a, b = np.eye(3, dtype=first), np.ones((3, 2), second)
    assert_same(linalg.solve(a, b), np.linalg.solve(a, b))
    if first is not int:
        assert_same(linalg.matmul(a, b), a @ b)


def with_item(matrix):
    batch = np.tile(np.eye(2), (2, 3, 1, 1))
    batch[1, 2] = matrix
    return batch


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("inv", [np.ones((2, 2))], "^Singular matrix$"),
        ("inv", [with_item(1)], r"Singular matrix, at the index \(1, 2\) of the batch"),
        ("solve", [with_item(1), np.ones(2)], r"Singular matrix, at the index \(1, 2\)"),
        ("solve", [np.ones((2, 2)), np.ones((5, 2, 1))], "^Singular matrix$"),
        ("cholesky", [with_item(-1)], "not positive definite"),
        ("svd", [with_item(np.nan)], "SVD did not converge"),
        ("inv", [np.ones((2, 3))], "must be square"),
        ("eigh", [np.ones((2, 3))], "must be square"),
        ("det", [np.ones(3)], "1-dimensional array given"),
        ("qr", [2.0], "0-dimensional array given"),
    ],
)
def test_linalg_error_is_raised_where_numpy_raises_it(name, arguments, message):
    with pytest.raises(np.linalg.LinAlgError):
        getattr(np.linalg, name)(*arguments)
    with pytest.raises(np.linalg.LinAlgError, match=message):
        getattr(linalg, name)(*arguments)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda a: linalg.solve(a, np.ones((3, 2))), ValueError, r"\(3, 2\), but must have the 2 rows"),
        (lambda a: linalg.solve(np.stack([a] * 2), np.ones((3, 2, 1))), ValueError, "could not be broadcast"),
        (lambda a: linalg.matmul(a, np.ones(3)), ValueError, "cannot be multiplied"),
        (lambda a: linalg.matmul(a.astype(int), a.astype(int)), TypeError, "only floating-point"),
        (lambda a: linalg.inv(a.astype(np.float16)), TypeError, "float16 is unsupported"),
        (lambda a: linalg.inv(a.astype(np.longdouble)), TypeError, "float128 is unsupported"),
        (lambda a: linalg.inv(a.astype(str)), TypeError, "is unsupported"),
        (lambda a: linalg.eigh(a, "X"), ValueError, "UPLO"),
        (lambda a: linalg.eigh(a * np.nan), linalg.LinAlgError, "did not converge"),
        (lambda a: linalg.qr(a, "economic"), ValueError, "economic"),
        (lambda a: linalg.solve_triangular(a, a, "H"), ValueError, "trans is 'H'"),
        (lambda a: linalg.lu_solve((a, np.zeros(3, int)), a), ValueError, "piv has the shape"),
        (lambda a: linalg.lu_solve((a, np.zeros(2)), a), TypeError, "whole numbers"),
        (lambda a: linalg.lstsq(a, a, driver="gelsy"), ValueError, "gelsy"),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call(np.eye(2))


@pytest.mark.parametrize("dtype", [np.float32, np.complex128])
@pytest.mark.parametrize("lower", [False, True])
def test_many_right_hand_sides_take_other_routines(dtype, lower):
    a, b = definite(dtype, 2, 17, 17), random(dtype, 2, 17, 5)
    factor = np.ascontiguousarray(spoiled_outside(linalg.cholesky(a, upper=not lower), lower=lower))
    assert_same(linalg.cho_solve((factor, lower), b), np.linalg.solve(a, b))
    assert_same(linalg.solve(a, b), np.linalg.solve(a, b))


def test_a_large_inverse_and_a_large_scratch():
    a = well_conditioned(np.float64, 130, 130)
    assert_same(linalg.inv(a), np.linalg.inv(a))
    diagonal = np.broadcast_to(np.diag(np.linspace(0.5, 1.5, 16)), (2100, 16, 16))
    assert_same(linalg.det(diagonal), np.linalg.det(diagonal))


def test_threads_may_call_at_once():
    batches = [well_conditioned(np.float64, 20, n, n) for n in range(2, 10)] * 3
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        for inverse, a in zip(pool.map(linalg.inv, batches), batches, strict=True):
            assert_same(inverse, np.linalg.inv(a))
