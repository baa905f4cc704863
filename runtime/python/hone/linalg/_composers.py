"""What each function of hone.linalg asks of its arrays' shapes, and the calls that it makes."""

import math

from numpy.linalg import LinAlgError

from .. import _algorithms as algorithms
from .._elements import INT64
from .._recipes import Part, Recipe
from .._views import Order, Shape, View, broadcast


def _check_matrices(shape: Shape, *, is_square: bool) -> None:
    if len(shape) < 2:
        raise LinAlgError(f"{len(shape)}-dimensional array given. Array must be at least two-dimensional")
    if is_square and shape[-1] != shape[-2]:
        raise LinAlgError("Last 2 dimensions of the array must be square")


def check_system(a: Shape, b: Shape, *, is_square: bool) -> None:
    _check_matrices(a, is_square=is_square)
    if not b or b[-2:][0] != a[-2]:
        raise ValueError(f"b has the shape {b}, but must have the {a[-2]} rows of a, whose shape is {a}")


def _matrices(recipe: Recipe, *, is_square: bool) -> View:
    _check_matrices(recipe.layouts[0].shape, is_square=is_square)
    return recipe.take(0)


def _right_hand_sides(recipe: Recipe, *others: Shape, is_square: bool = True) -> View:
    """The second input, broadcast with the first one's batch and any others. One dimension is a vector."""
    a, b = recipe.layouts[0].shape, recipe.layouts[1].shape
    check_system(a, b, is_square=is_square)
    return recipe.take(1, broadcast(a[:-2], b[:-2], *others), dimensions=min(len(b), 2))


def _give_solution(recipe: Recipe, x: View) -> None:
    (recipe.give_vectors if len(recipe.layouts[1].shape) == 1 else recipe.give_matrices)(x)


def matmul(recipe: Recipe) -> None:
    left, right = (layout.shape for layout in recipe.layouts)
    if not left or not right or left[-1] != right[-2:][0]:
        raise ValueError(f"matmul: arrays of the shapes {left} and {right} cannot be multiplied")
    batch = broadcast(left[:-2], right[:-2])
    a = recipe.take(0, batch) if len(left) > 1 else recipe.take(0, batch, dimensions=1).transposed
    c = algorithms.product(recipe, a, recipe.take(1, batch, dimensions=min(len(right), 2)))
    if len(left) > 1 and len(right) > 1:
        recipe.give_matrices(c, Order.ROWS)
    else:
        (recipe.give_vectors if len(left) + len(right) > 2 else recipe.give_numbers)(c)


def cholesky(recipe: Recipe, part: Part) -> None:
    factor, info = algorithms.cholesky(recipe, _matrices(recipe, is_square=True), part, recipe.order or Order.COLUMNS)
    recipe.require_success(info)
    recipe.give_matrices(factor)


def cho_solve(recipe: Recipe, part: Part) -> None:
    b = _right_hand_sides(recipe)
    _give_solution(recipe, algorithms.cholesky_solve(recipe, recipe.take(0, b.batch), b, part))


def solve(recipe: Recipe) -> None:
    b = _right_hand_sides(recipe)
    is_shared = math.prod(recipe.layouts[0].shape[:-2]) == 1 and b.items > 0
    x, _, _, info = algorithms.solve(recipe, recipe.take(0, None if is_shared else b.batch), b)
    recipe.require_success(info)
    _give_solution(recipe, x)


def solve_triangular(recipe: Recipe, part: Part, operation: int, is_unit: bool) -> None:
    b = _right_hand_sides(recipe)
    a = recipe.take(0, b.batch)
    _give_solution(recipe, algorithms.solve_triangular(recipe, a, b, part, operation, is_left=True, is_unit=is_unit))


def lu_factor(recipe: Recipe) -> None:
    lu, pivots, _ = algorithms.lu_factor_with_narrow_pivots(recipe, _matrices(recipe, is_square=False))
    recipe.give_matrices(lu)
    recipe.give_vectors(pivots)


def lu_solve(recipe: Recipe, operation: int) -> None:
    shape = recipe.layouts[2].shape
    b = _right_hand_sides(recipe, shape[:-1])
    if shape[-1:] != (b.rows,):
        raise ValueError(f"piv has the shape {shape}, but must end in the {b.rows} rows of lu")
    pivots = recipe.take(2, b.batch, dimensions=1)
    pivots = pivots if pivots.element == INT64 else algorithms.convert_pivots(recipe, pivots)
    _give_solution(recipe, algorithms.lu_solve(recipe, recipe.take(0, b.batch), pivots, b, operation))


def inv(recipe: Recipe) -> None:
    a = _matrices(recipe, is_square=True)
    inverse, info = algorithms.inverse(recipe, a, a.order)
    recipe.require_success(info)
    recipe.give_matrices(inverse)


def det(recipe: Recipe, as_logarithm: bool) -> None:
    a = _matrices(recipe, is_square=True)
    lu, pivots, _ = algorithms.lu_factor(recipe, a if a.is_by_columns else a.transposed)
    for numbers in algorithms.determinant(recipe, lu, pivots, as_logarithm=as_logarithm)[: 1 + as_logarithm]:
        recipe.give_numbers(numbers)


def qr(recipe: Recipe, mode: str) -> None:
    a = _matrices(recipe, is_square=False)
    if mode == "raw":
        factors, taus = algorithms.householder(recipe, a)
        recipe.give_matrices(factors.transposed)
        recipe.give_vectors(taus)
        return
    for factor in algorithms.qr(recipe, a, mode, recipe.order or Order.COLUMNS):
        if factor:
            recipe.give_matrices(factor)


def lstsq(recipe: Recipe) -> None:
    """The solution, and the rest of each column of what `gels` leaves."""
    b = _right_hand_sides(recipe, is_square=False)
    a = recipe.take(0, b.batch)
    x, info = algorithms.least_squares(recipe, a, b)
    recipe.require_success(info)
    _give_solution(recipe, x.part(a.columns, b.columns))
    recipe.give_matrices(x.part(x.rows - a.columns, b.columns, a.columns))


def eigh(recipe: Recipe, part: Part, with_vectors: bool) -> None:
    values, vectors, info = algorithms.eigen(recipe, _matrices(recipe, is_square=True), part, with_vectors=with_vectors)
    recipe.require_success(info)
    recipe.give_vectors(values)
    if with_vectors:
        recipe.give_matrices(vectors)


def svd(recipe: Recipe, with_vectors: bool, is_full: bool) -> None:
    a = _matrices(recipe, is_square=False)
    u, values, vh, info = algorithms.svd(recipe, a, with_vectors=with_vectors, is_full=is_full)
    recipe.require_success(info)
    recipe.give_vectors(values)
    if with_vectors:
        recipe.give_matrices(u)
        recipe.give_matrices(vh)
