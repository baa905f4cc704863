"""PyTorch's operators as recipes, with the outputs' shapes and strides that the originals have.

Each takes only calls that are valid and have work to do. It declines all others, so PyTorch's own errors hold.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .. import _algorithms as algorithms
from .._elements import INT64
from .._recipes import NO_TRANSPOSE, TRANSPOSE, Part, Recipe
from .._views import Layout, Order, Shape, View, broadcast
from ._versions import SOLVE_FACTORISES_TRANSPOSE

# Turns a program's outputs into its operator's.
Amendment = Callable[[list[Any]], tuple[Any, ...]]


class DeclinedError(Exception):
    pass


class Call(Recipe):
    def __init__(self, given: Sequence[Layout], regular: Sequence[Layout], *, is_on_gpu: bool) -> None:
        """`regular` is what becomes of the `given` layouts before the program runs."""
        super().__init__(regular, Order.COLUMNS)
        self.shapes = [layout.shape for layout in given]
        self.is_on_gpu = is_on_gpu

        # Some gradients expect the saved factors to be the transpose's in this case.
        self.factorises_transpose = given[0].is_contiguous and not given[0].element.is_complex

        self.amend: Amendment | None = None

    def matrices(self, *, is_square: bool = True) -> View:
        shape = self.shapes[0]
        _require(len(shape) >= 2 and (shape[-1] == shape[-2] or not is_square))
        return self.take(0)

    def common_batch(self, *batches: Shape) -> Shape:
        try:
            return broadcast(*batches)
        except ValueError as error:
            raise DeclinedError from error

    def give_info(self, info: View, check_errors: bool) -> None:
        self.give_numbers(info)
        if check_errors:
            self.require_success(info)

    def give_factors(self, lu: View, pivots: View) -> None:
        self.give_matrices(lu)
        self.give_vectors(algorithms.convert_pivots(self, pivots))


def _require(condition: object) -> None:
    if not condition:
        raise DeclinedError


def _triangle(upper: bool) -> Part:
    return Part.UPPER if upper else Part.LOWER


def _system(call: Call, matrix: int, sides: int, *, is_left: bool = True) -> tuple[View, View]:
    a, b = call.shapes[matrix], call.shapes[sides]
    _require(len(a) >= 2 and len(b) >= 2 and a[-1] == a[-2] == b[-2 if is_left else -1])
    batch = call.common_batch(a[:-2], b[:-2])
    return call.take(matrix, batch), call.take(sides, batch)


def _has_vectors(call: Call) -> bool:
    a, b = call.shapes
    return len(b) == 1 or b == a[:-1]


def linalg_cholesky_ex(call: Call, *, upper: bool = False, check_errors: bool = False) -> None:
    factor, info = algorithms.cholesky(call, call.matrices(), _triangle(upper), Order.COLUMNS)
    call.give_matrices(factor)
    call.give_info(info, check_errors)


def cholesky_solve(call: Call, upper: bool = False) -> None:
    call.give_matrices(algorithms.cholesky_solve(call, *_system(call, 1, 0), _triangle(upper)))


def cholesky_inverse(call: Call, upper: bool = False) -> None:
    call.give_matrices(algorithms.cholesky_inverse(call, call.matrices(), _triangle(upper)))


def linalg_solve_triangular(call: Call, *, upper: bool, left: bool = True, unitriangular: bool = False) -> None:
    a, b = _system(call, 0, 1, is_left=left)
    x = algorithms.solve_triangular(call, a, b, _triangle(upper), NO_TRANSPOSE, is_left=left, is_unit=unitriangular)
    call.give_matrices(x)


def linalg_lu_factor_ex(call: Call, *, pivot: bool = True, check_errors: bool = False) -> None:
    _require(pivot)
    lu, pivots, info = algorithms.lu_factor_with_narrow_pivots(call, call.matrices(is_square=False))
    call.give_matrices(lu)
    call.give_vectors(pivots)
    call.give_info(info, check_errors)


def _linalg_solve_ex(call: Call, *, left: bool = True, check_errors: bool = False) -> None:
    a, shape, has_vectors = call.matrices(), call.shapes[1], _has_vectors(call)
    dimensions = 1 if has_vectors else 2
    _require(len(shape) >= dimensions and (left or not has_vectors) and shape[-dimensions if left else -1] == a.rows)
    batch = call.common_batch(a.batch, shape[:-dimensions])
    _require(a.items in (1, math.prod(batch)))
    b = call.take(1, batch, dimensions=dimensions)
    # X A = B is A^T X^T = B^T.
    is_transposed = call.factorises_transpose and SOLVE_FACTORISES_TRANSPOSE
    b, factorised = b if left else b.transposed, a.transposed if is_transposed else a
    if left == is_transposed:
        lu, pivots, info = algorithms.lu_factor(call, factorised)
        x = algorithms.lu_solve(call, lu, pivots, b, TRANSPOSE)
    else:
        x, lu, pivots, info = algorithms.solve(call, factorised, b)
    if has_vectors and batch:
        # The original lays the vectors out as the rows of matrices.
        call.give_matrices(View(x.buffer, batch[:-1], batch[-1], x.rows, batch[-1] * x.rows, x.rows, 1))
    elif has_vectors:
        call.give_vectors(x)
    else:
        call.give_matrices(*((x, Order.COLUMNS) if left else (x.transposed, Order.ROWS)))
    call.give_factors(lu, pivots)
    call.give_info(info, check_errors)


def linalg_inv_ex(call: Call, *, check_errors: bool = False) -> None:
    inverse, info = algorithms.inverse(call, call.matrices(), Order.COLUMNS)
    call.give_matrices(inverse)
    call.give_info(info, check_errors)


def _determinant(call: Call, *, as_logarithm: bool) -> None:
    a = call.matrices()
    lu, pivots, _ = algorithms.lu_factor(call, a.transposed if call.factorises_transpose else a)
    for numbers in algorithms.determinant(call, lu, pivots, as_logarithm=as_logarithm)[: 1 + as_logarithm]:
        call.give_numbers(numbers)
    call.give_factors(lu, pivots)


def _linalg_det(call: Call) -> None:
    _determinant(call, as_logarithm=False)


def _linalg_slogdet(call: Call) -> None:
    _determinant(call, as_logarithm=True)


def linalg_qr(call: Call, mode: str = "reduced") -> None:
    _require(mode in ("reduced", "complete", "r"))
    q, r = algorithms.qr(call, call.matrices(is_square=False), mode, Order.COLUMNS)
    if q:
        call.give_matrices(q)
    else:
        call.give_nothing(r.element)
    call.give_matrices(r)


def linalg_lstsq(call: Call, rcond: float | None = None, *, driver: str | None = None) -> None:
    """`gels`, the only driver on a GPU, has no use for `rcond`."""
    (a, b), has_vectors = call.shapes, _has_vectors(call)
    _require(driver == "gels" or (driver is None and call.is_on_gpu))
    _require(len(a) >= 2 and (b == a[:-1] if has_vectors else len(b) == len(a) and b[-2] == a[-2]))
    batch, (m, n) = a[:-2] if has_vectors else call.common_batch(a[:-2], b[:-2]), a[-2:]
    x, info = algorithms.least_squares(call, call.take(0, batch), call.take(1, batch, dimensions=2 - has_vectors))
    call.require_success(info)
    (call.give_vectors if has_vectors else call.give_matrices)(x)
    for element in (x.element.real, INT64, x.element.real):
        call.give_nothing(element)

    def split(outputs: list[Any]) -> tuple[Any, ...]:
        both, _, *unused = outputs
        solution, rest = both.split_with_sizes((n, m - n), -1 if has_vectors else -2)
        squares = rest.abs().square_() if rest.is_complex() else rest.square()
        return solution, squares.sum(-1, keepdim=True) if has_vectors else squares.sum(-2), *unused

    call.amend = split if m > n else None


def _linalg_eigh(call: Call, uplo: str = "L", compute_v: bool = True) -> None:
    _require(uplo.upper() in ("L", "U"))
    part = _triangle(uplo.upper() == "U")
    values, vectors, info = algorithms.eigen(call, call.matrices(), part, with_vectors=compute_v)
    call.require_success(info)
    call.give_vectors(values)
    if compute_v:
        call.give_matrices(vectors)
    else:
        call.give_nothing(vectors.element)


def _linalg_svd(call: Call, full_matrices: bool = False, compute_uv: bool = True, *, driver: str | None = None) -> None:
    _require(driver is None)
    a = call.matrices(is_square=False)
    u, values, vh, info = algorithms.svd(call, a, with_vectors=compute_uv, is_full=full_matrices)
    call.require_success(info)
    if compute_uv:
        call.give_matrices(u)
        call.give_vectors(values)
        # On a GPU the original gets V by columns, not VH.
        call.give_matrices(vh, Order.ROWS if call.is_on_gpu else Order.COLUMNS)
    else:
        call.give_nothing(a.element)
        call.give_vectors(values)
        call.give_nothing(a.element)


class Operator(NamedTuple):
    compose: Callable[..., None]
    tensors: int = 1  # the first arguments

    @property
    def name(self) -> str:
        return self.compose.__name__

    @property
    def full_name(self) -> str:
        return "aten::" + self.name


# A run's tallies go by these positions, so new ones belong at the end.
OPERATORS = (
    Operator(linalg_cholesky_ex),
    Operator(cholesky_solve, 2),
    Operator(cholesky_inverse),
    Operator(linalg_solve_triangular, 2),
    Operator(linalg_lu_factor_ex),
    Operator(_linalg_solve_ex, 2),
    Operator(linalg_inv_ex),
    Operator(_linalg_det),
    Operator(_linalg_slogdet),
    Operator(linalg_qr),
    Operator(linalg_lstsq, 2),
    Operator(_linalg_eigh),
    Operator(_linalg_svd),
)
