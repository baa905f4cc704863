"""Batched linear algebra with NumPy's names, and SciPy's where NumPy has none.

Each function takes arrays of any library that has DLPack, and returns that library's. The last two dimensions are the
matrices, and the others are broadcast. Inputs are never changed.
"""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.linalg import LinAlgError

from .._elements import BFLOAT16, COMPLEX, FLOAT, FLOAT16, INT32, INT64, LETTERS, Element
from .._recipes import CONJUGATE_TRANSPOSE, NO_TRANSPOSE, TRANSPOSE, Part
from .._running import Operands
from . import _composers as composers

__all__ = [
    "EighResult",
    "LinAlgError",
    "LstsqResult",
    "QRResult",
    "SVDResult",
    "SlogdetResult",
    "cho_solve",
    "cholesky",
    "det",
    "eigh",
    "eigvalsh",
    "inv",
    "lstsq",
    "lu_factor",
    "lu_solve",
    "matmul",
    "qr",
    "slogdet",
    "solve",
    "solve_triangular",
    "svd",
    "svdvals",
]

_OPERATIONS = {0: NO_TRANSPOSE, 1: TRANSPOSE, 2: CONJUGATE_TRANSPOSE}
_OPERATIONS_BY_LETTER = dict(zip("NTC", _OPERATIONS.values(), strict=True))


class EighResult(NamedTuple):
    eigenvalues: Any
    eigenvectors: Any


class LstsqResult(NamedTuple):
    solution: Any
    residuals: Any
    rank: Any
    singular_values: Any


class QRResult(NamedTuple):
    Q: Any
    R: Any


class SlogdetResult(NamedTuple):
    sign: Any
    logabsdet: Any


class SVDResult(NamedTuple):
    U: Any
    S: Any
    Vh: Any


def _common_element(elements: list[Element]) -> Element:
    """By the rule of numpy.linalg: whole numbers count as doubles, and 16 bits are refused."""
    for element in elements:
        if not element.is_whole and (element not in LETTERS or element.size == 2):
            raise TypeError(f"array type {element.name} is unsupported in linalg")
    size = max(8 if element.is_whole else element.real.size for element in elements)
    return Element(COMPLEX, 2 * size) if any(element.is_complex for element in elements) else Element(FLOAT, size)


def _in_common_type(*arrays: Any) -> Operands:
    operands = Operands(*arrays)
    operands.convert([_common_element([layout.element for layout in operands.layouts])] * len(arrays))
    return operands


def _operation(trans: int | str) -> int:
    found = _OPERATIONS_BY_LETTER.get(trans) if isinstance(trans, str) else _OPERATIONS.get(trans)
    if not found:
        raise ValueError(f"trans is {trans!r}; expected 0, 1, 2, 'N', 'T' or 'C'")
    return found


def _triangle(letter: str) -> Part:
    if letter.upper() not in ("L", "U"):
        raise ValueError("UPLO argument must be 'L' or 'U'")
    return Part.UPPER if letter.upper() == "U" else Part.LOWER


def matmul(x1: Any, x2: Any, /) -> Any:
    """The product, in floating point. float16 and bfloat16 are summed in float32."""
    operands = Operands(x1, x2)
    left, right = (layout.element for layout in operands.layouts)
    if left.is_whole and right.is_whole:
        raise TypeError(f"matmul: hone multiplies only floating-point arrays, not {left.name} and {right.name}")
    if left != right or left not in (FLOAT16, BFLOAT16):
        # A float32 holds any other type of up to 16 bits.
        widened = [element if element.size > 2 else Element(FLOAT, 4) for element in (left, right)]
        operands.convert([_common_element(widened)] * 2)
    return operands.run(composers.matmul)[0]


def cholesky(a: Any, /, *, upper: bool = False) -> Any:
    """L with A = L L^H, or U with A = U^H U. Only that triangle of A is read."""
    part = Part.UPPER if upper else Part.LOWER
    return _in_common_type(a).run(composers.cholesky, part, failure="Matrix is not positive definite")[0]


def cho_solve(c_and_lower: tuple[Any, bool], b: Any) -> Any:
    """Solves A x = b, given a Cholesky factor of A and whether it is the lower one."""
    factor, lower = c_and_lower
    return _in_common_type(factor, b).run(composers.cho_solve, Part.LOWER if lower else Part.UPPER)[0]


def solve(a: Any, b: Any) -> Any:
    """Solves a x = b. As in NumPy 2, b is a vector only if it has one dimension."""
    return _in_common_type(a, b).run(composers.solve, failure="Singular matrix")[0]


def solve_triangular(a: Any, b: Any, trans: int | str = 0, lower: bool = False, unit_diagonal: bool = False) -> Any:
    """Solves a x = b, or with `trans` 1 or 2 the same for a^T or a^H. A zero on the diagonal gives Inf or NaN."""
    options = (Part.LOWER if lower else Part.UPPER, _operation(trans), bool(unit_diagonal))
    return _in_common_type(a, b).run(composers.solve_triangular, *options)[0]


def lu_factor(a: Any) -> tuple[Any, Any]:
    """L and U in one array, and the row with which each row was interchanged, from 0. A zero pivot is no error."""
    lu, pivots = _in_common_type(a).run(composers.lu_factor)
    return lu, pivots - 1


def lu_solve(lu_and_piv: tuple[Any, Any], b: Any, trans: int | str = 0) -> Any:
    """Solves a x = b, given `lu_factor(a)`; or with `trans` 1 or 2, the same for a^T or a^H."""
    lu, pivots = lu_and_piv
    operands = Operands(lu, b, Operands(pivots).arrays[0] + 1)
    *numbers, index = (layout.element for layout in operands.layouts)
    if not index.is_whole:
        raise TypeError(f"piv must hold whole numbers, not {index.name}")
    operands.convert([_common_element(numbers)] * 2 + [INT64 if index == INT64 else INT32])
    return operands.run(composers.lu_solve, _operation(trans))[0]


def inv(a: Any) -> Any:
    return _in_common_type(a).run(composers.inv, failure="Singular matrix")[0]


def det(a: Any) -> Any:
    return _in_common_type(a).run(composers.det, False)[0]


def slogdet(a: Any) -> SlogdetResult:
    """The determinant's sign, and the logarithm of its magnitude."""
    return SlogdetResult(*_in_common_type(a).run(composers.det, True))


def qr(a: Any, mode: Literal["reduced", "complete", "r", "raw"] = "reduced") -> Any:
    """Q and R; only R in the mode "r"; and in the mode "raw", the transpose of LAPACK's factors with their taus."""
    if mode not in ("reduced", "complete", "r", "raw"):
        raise ValueError(f"Unrecognized mode '{mode}'")
    results = _in_common_type(a).run(composers.qr, mode)
    return results[0] if mode == "r" else tuple(results) if mode == "raw" else QRResult(*results)


def eigh(a: Any, UPLO: str = "L") -> EighResult:  # noqa: N803
    """The eigenvalues in ascending order, and a vector in each column. Only one triangle is read."""
    failure = "Eigenvalues did not converge"
    return EighResult(*_in_common_type(a).run(composers.eigh, _triangle(UPLO), True, failure=failure))


def eigvalsh(a: Any, UPLO: str = "L") -> Any:  # noqa: N803
    return _in_common_type(a).run(composers.eigh, _triangle(UPLO), False, failure="Eigenvalues did not converge")[0]


def svd(a: Any, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False) -> Any:
    """U, the values in descending order, and Vh; or only the values. `hermitian` makes no difference."""
    options = (bool(compute_uv), bool(full_matrices))
    values, *vectors = _in_common_type(a).run(composers.svd, *options, failure="SVD did not converge")
    return SVDResult(vectors[0], values, vectors[1]) if vectors else values


def svdvals(x: Any, /) -> Any:
    return svd(x, compute_uv=False)


def _squared_norms(columns: Any) -> Any:
    return (abs(columns) ** 2).sum(-2)


def lstsq(a: Any, b: Any, rcond: float | None = None, *, driver: Literal["svd", "qr"] = "svd") -> LstsqResult:
    """The least-squares solution of least norm, the squared residuals, the rank and the singular values.

    Values of up to `rcond` times the largest count as 0. The residuals are empty unless every matrix is tall and of
    full rank. The driver "qr" is much faster, but needs full rank, and gives None for the last two.
    """
    if driver not in ("svd", "qr"):
        raise ValueError(f"driver is {driver!r}; expected 'svd' or 'qr'")
    operands = _in_common_type(a, b)
    if driver == "qr":
        x, rest = operands.run(composers.lstsq, failure="Matrix does not have full rank")
        residuals = _squared_norms(rest)
        return LstsqResult(x, residuals if rest.shape[-2] > 0 else residuals.reshape(-1)[:0], None, None)
    composers.check_system(operands.layouts[0].shape, operands.layouts[1].shape, is_square=False)
    (a, b), (m, n) = operands.arrays, operands.layouts[0].shape[-2:]
    eps = float(np.finfo(operands.layouts[0].element.name).eps)
    u, values, vh = svd(a, full_matrices=False)
    kept = values > (eps * max(m, n) if rcond is None else rcond if rcond >= 0 else eps) * values[..., :1]
    sides = b if b.ndim > 1 else b[:, None]
    weights = matmul(u.conj().swapaxes(-1, -2), sides) * kept[..., None] / (values + ~kept)[..., None]
    x = matmul(vh.conj().swapaxes(-1, -2), weights)
    has_residuals = m > n and bool(kept.all())
    residuals = _squared_norms(sides - matmul(a, x)) if has_residuals else values.reshape(-1)[:0]
    return LstsqResult(x if b.ndim > 1 else x[..., 0], residuals, kept.sum(-1), values)
