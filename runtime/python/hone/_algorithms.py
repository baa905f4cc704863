"""Linear algebra on views, as calls of hone's routines. Inputs are only read.

The routines take matrices by columns. A matrix that lies by rows is the transpose of one that does, so where a routine
can work with that, nothing is copied for it.
"""

from ._elements import FLOAT32, INT32, INT64
from ._recipes import CONJUGATE_TRANSPOSE, NO_TRANSPOSE, Part, Recipe, Role, as_stored
from ._views import Order, View

_NON_UNIT, _UNIT, _LEFT, _RIGHT = 131, 132, 141, 142

# The largest orders of `tiny_lu`, and of the kernels in which `gesv` and `inverse` take one launch.
_TINY, _ON_CHIP = 8, 128


def _has_many_columns(b: View) -> bool:
    """The solvers' own kernels are made for a few right-hand sides. Beyond those, `trsm` is faster."""
    return b.columns > (16 if b.rows <= 16 else 4)


def product(recipe: Recipe, a: View, b: View) -> View:
    """By rows, as the transpose of B^T A^T."""
    c = recipe.new(a.element, a.batch, b.columns, a.rows)
    (left, left_operation, _), (right, right_operation, _) = as_stored(b.transposed), as_stored(a.transposed)
    one, zero = a.element.pack(1), a.element.pack(0)
    operands = (one, *left.matrix, *right.matrix, zero, *c.matrix, c.items)
    recipe.call("gemm", a.element, left_operation, right_operation, c.rows, c.columns, a.columns, *operands)
    return c.transposed


def _solve_triangular_in_place(
    recipe: Recipe, a: View, x: View, part: Part, operation: int, *, is_left: bool = True, is_unit: bool = False
) -> View:
    if operation == CONJUGATE_TRANSPOSE and a.element.is_complex:
        stored = recipe.by_columns(a)
    elif operation == NO_TRANSPOSE:
        stored, operation, part = as_stored(a, part)
    else:
        stored, operation, part = as_stored(a.transposed, part.transposed)
    choices = (_LEFT if is_left else _RIGHT, part.fill, operation, _UNIT if is_unit else _NON_UNIT)
    recipe.call("trsm", a.element, *choices, x.rows, x.columns, a.element.pack(1), *stored.matrix, *x.matrix, x.items)
    return x


def solve_triangular(recipe: Recipe, a: View, b: View, part: Part, operation: int, **options: bool) -> View:
    return _solve_triangular_in_place(recipe, a, recipe.copy(b), part, operation, **options)


def _identity(recipe: Recipe, like: View) -> View:
    x = recipe.new(like.element, like.batch, like.rows, like.rows)
    recipe.call_beside("identity", x.element, x.rows, x.rows, *x.matrix, x.items)
    return x


def cholesky(recipe: Recipe, a: View, part: Part, order: Order) -> tuple[View, View]:
    """The factor and the statuses. The transpose of one triangle's factor is the factor of the transpose's other."""
    factor, info = recipe.copy(a, part, order), recipe.new_info(a.batch)
    stored, _, part = as_stored(factor, part)
    recipe.call("potrf", a.element, part.fill, a.rows, *stored.matrix, info.address, a.items)
    return factor, info


def _cholesky_solve_in_place(recipe: Recipe, factor: View, x: View, part: Part) -> View:
    # A complex factor's transpose belongs to the conjugate matrix.
    stored, _, part = as_stored(recipe.by_columns(factor) if factor.element.is_complex else factor, part)
    if not _has_many_columns(x):
        recipe.call("potrs", x.element, part.fill, x.rows, x.columns, *stored.matrix, *x.matrix, x.items)
        return x
    for operation in _cholesky_operations(part):
        _solve_triangular_in_place(recipe, stored, x, part, operation)
    return x


def _cholesky_operations(part: Part) -> tuple[int, int]:
    """Those that make the left and the right factor of A from the triangle."""
    return (NO_TRANSPOSE, CONJUGATE_TRANSPOSE) if part is Part.LOWER else (CONJUGATE_TRANSPOSE, NO_TRANSPOSE)


def cholesky_solve(recipe: Recipe, factor: View, b: View, part: Part) -> View:
    return _cholesky_solve_in_place(recipe, factor, recipe.copy(b), part)


def cholesky_inverse(recipe: Recipe, factor: View, part: Part) -> View:
    x = _identity(recipe, factor)
    if not _has_many_columns(x):
        return _cholesky_solve_in_place(recipe, factor, x, part)
    # The product of the triangle's inverse with its own adjoint, in the other order.
    _solve_triangular_in_place(recipe, factor, x, part, NO_TRANSPOSE)
    c = recipe.new(x.element, x.batch, x.rows, x.rows)
    operands = (x.element.pack(1), *x.matrix, *x.matrix, x.element.pack(0), *c.matrix, c.items)
    recipe.call("gemm", x.element, *reversed(_cholesky_operations(part)), x.rows, x.rows, x.rows, *operands)
    return c


def lu_factor(recipe: Recipe, a: View) -> tuple[View, View, View]:
    """The factors, the pivots of 64 bits, and the statuses."""
    lu, pivots, info = recipe.copy(a), recipe.new(INT64, a.batch, min(a.rows, a.columns)), recipe.new_info(a.batch)
    recipe.call("getrf", a.element, a.rows, a.columns, *lu.matrix, *pivots.vector, info.address, a.items)
    return lu, pivots, info


def lu_factor_with_narrow_pivots(recipe: Recipe, a: View) -> tuple[View, View, View]:
    if max(a.rows, a.columns) > _TINY:
        lu, pivots, info = lu_factor(recipe, a)
        return lu, convert_pivots(recipe, pivots), info
    lu, info = recipe.new(a.element, a.batch, a.rows, a.columns), recipe.new_info(a.batch)
    pivots = recipe.new(INT32, a.batch, min(a.rows, a.columns))
    operands = (*as_stored(a)[0].matrix, *lu.matrix, *pivots.vector, info.address, a.items)
    # Its baseline needs no tuning.
    recipe.call("tiny_lu", a.element, not a.is_by_columns, a.rows, a.columns, *operands, role=Role.IS_TRACED)
    return lu, pivots, info


def _lu_solve_in_place(recipe: Recipe, lu: View, pivots: View, x: View, operation: int) -> View:
    factors = (*recipe.by_columns(lu).stretched(x.batch).matrix, *pivots.stretched(x.batch).vector)
    recipe.call("getrs", x.element, operation, x.rows, x.columns, *factors, *x.matrix, x.items)
    return x


def lu_solve(recipe: Recipe, lu: View, pivots: View, b: View, operation: int) -> View:
    return _lu_solve_in_place(recipe, lu, pivots, recipe.copy(b), operation)


def _solve_in_place(recipe: Recipe, a: View, x: View) -> tuple[View, View, View, View]:
    if a.items != x.items or a.rows > _ON_CHIP or x.columns == 0 or _has_many_columns(x):
        lu, pivots, info = lu_factor(recipe, a)
        return _lu_solve_in_place(recipe, lu, pivots, x, NO_TRANSPOSE), lu, pivots, info
    lu, pivots, info = recipe.copy(a), recipe.new(INT64, a.batch, a.rows), recipe.new_info(a.batch)
    recipe.call("gesv", a.element, x.rows, x.columns, *lu.matrix, *pivots.vector, *x.matrix, info.address, a.items)
    return x, lu, pivots, info


def solve(recipe: Recipe, a: View, b: View) -> tuple[View, View, View, View]:
    """The solution, and what lu_factor gives. A has one item, or as many as B."""
    return _solve_in_place(recipe, a, recipe.copy(b))


def convert_pivots(recipe: Recipe, pivots: View) -> View:
    """From 64 bits to 32, or back."""
    routine, element = ("narrow_pivots", INT32) if pivots.element == INT64 else ("widen_pivots", INT64)
    other = recipe.new(element, pivots.batch, pivots.rows)
    recipe.call_beside(routine, FLOAT32, pivots.rows, *pivots.vector, *other.vector, pivots.items)
    return other


def determinant(recipe: Recipe, lu: View, pivots: View, *, as_logarithm: bool) -> tuple[View, View]:
    """The determinant or its sign; and with the sign, the logarithm of its magnitude."""
    value, logarithm = recipe.new(lu.element, lu.batch), recipe.new(lu.element.real, lu.batch)
    outputs = (value.address, logarithm.address if as_logarithm else 0)
    recipe.call_beside("determinant", lu.element, as_logarithm, lu.rows, *lu.matrix, *pivots.vector, *outputs, lu.items)
    return value, logarithm


def inverse(recipe: Recipe, a: View, order: Order) -> tuple[View, View]:
    """The inverse and the statuses. `order` is the one that the caller would rather have."""
    if a.rows > _ON_CHIP:
        x, _, _, info = _solve_in_place(recipe, a, _identity(recipe, a))
        return x, info
    stored, operation, _ = as_stored(recipe.by_columns(a) if order is Order.COLUMNS else a)
    c, info = recipe.new(a.element, a.batch, a.rows, a.rows), recipe.new_info(a.batch)
    recipe.call("inverse", a.element, a.rows, *stored.matrix, *c.matrix, info.address, a.items)
    return c if operation == NO_TRANSPOSE else c.transposed, info


def householder(recipe: Recipe, a: View, columns: int = 0) -> tuple[View, View]:
    """LAPACK's factorisation and its taus. The first has at least `columns`, of which the extra ones are not set."""
    factors = recipe.new(a.element, a.batch, a.rows, max(a.columns, columns))
    taus = recipe.new(a.element, a.batch, min(a.rows, a.columns))
    recipe.copy_into(factors.part(a.rows, a.columns), a)
    recipe.call("geqrf", a.element, a.rows, a.columns, *factors.matrix, *taus.vector, a.items)
    return factors, taus


def _form_q(recipe: Recipe, q: View, taus: View) -> View:
    recipe.call("orgqr", q.element, q.rows, q.columns, taus.rows, *q.matrix, *taus.vector, q.items)
    return q


def qr(recipe: Recipe, a: View, mode: str, order: Order) -> tuple[View | None, View]:
    """Q, unless the mode is "r", and R in that order. The other modes are "reduced" and "complete"."""
    inner = a.rows if mode == "complete" else min(a.rows, a.columns)
    factors, taus = householder(recipe, a, inner)
    r = recipe.copy(factors.part(inner, a.columns), Part.UPPER, order)
    if mode == "r":
        return None, r
    return _form_q(recipe, factors if factors.columns == inner else recipe.copy(factors.part(a.rows, inner)), taus), r


def least_squares(recipe: Recipe, a: View, b: View) -> tuple[View, View]:
    """What `gels` leaves in B, which starts with the solution, and the statuses."""
    if a.rows == a.columns:
        # There is no residual to make small, and LU takes half the work in one launch.
        x, _, _, info = solve(recipe, a, b)
        return x, info
    factors, info = recipe.copy(a), recipe.new_info(a.batch)
    x = recipe.new(b.element, b.batch, max(a.rows, a.columns), b.columns)
    recipe.copy_into(x.part(a.rows, b.columns), b)
    sizes = (a.rows, a.columns, b.columns)
    recipe.call("gels", a.element, NO_TRANSPOSE, *sizes, *factors.matrix, *x.matrix, info.address, a.items)
    return x, info


def eigen(recipe: Recipe, a: View, part: Part, *, with_vectors: bool) -> tuple[View, View, View]:
    """The values, the vectors if they are asked for, and the statuses. A's transpose has the same values."""
    stored, _, part = as_stored(recipe.copy(a, part) if with_vectors or a.item_step < a.rows else a, part)
    values, info = recipe.new(a.element.real, a.batch, a.rows), recipe.new_info(a.batch)
    recipe.call(
        "syev", a.element, with_vectors, part.fill, a.rows, *stored.matrix, *values.vector, info.address, a.items
    )
    return values, stored, info


def _completed(recipe: Recipe, thin: View) -> View:
    """Orthonormal columns, followed by those that make them a square."""
    if thin.rows == thin.columns:
        return thin
    square = _form_q(recipe, *householder(recipe, thin, thin.rows))
    recipe.copy_into(square.part(thin.rows, thin.columns), thin)
    return square


def svd(recipe: Recipe, a: View, *, with_vectors: bool, is_full: bool) -> tuple[View, View, View, View]:
    """U, the values, VH and the statuses. If A^T = U S VH, then A = VH^T S U^T."""
    stored, operation, _ = as_stored(a)
    m, n, k = stored.rows, stored.columns, min(a.rows, a.columns)
    batch = a.batch if with_vectors else (0,)
    u, vh = recipe.new(a.element, batch, m, k), recipe.new(a.element, batch, k, n)
    values, info = recipe.new(a.element.real, a.batch, k), recipe.new_info(a.batch)
    outputs = (*values.vector, *((*u.matrix, *vh.matrix) if with_vectors else (0, 1, 0, 0, 1, 0)), info.address)
    recipe.call("gesvd", a.element, with_vectors, m, n, *stored.matrix, *outputs, a.items)
    if with_vectors and is_full:
        u, vh = _completed(recipe, u), _completed(recipe, vh.transposed).transposed
    return (u, values, vh, info) if operation == NO_TRANSPOSE else (vh.transposed, values, u.transposed, info)
