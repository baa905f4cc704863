"""Where PyTorch's own way beats hone's tuned kernels. tests/bench/pytorch_limits.py measures both sides of each limit.

Beyond its on-chip sizes hone gives each matrix one block, so it needs a batch to make up for that.
"""

import math
from collections.abc import Sequence

from .._elements import COMPLEX128, Element
from .._views import Shape

_NEVER = math.inf


def _least_for_lu(m: int, n: int, element: Element) -> float:
    return 4 if max(m, n) > (96 if element == COMPLEX128 else 2048) else 1


def _least_for_qr(m: int, n: int, element: Element) -> float:
    longer = max(m, n)
    if element == COMPLEX128 and longer > 128:
        return max(16, longer / 256)
    return longer / (256 if element.is_complex else 512) if longer > 1024 else 1


def _least_for_eigh(n: int, element: Element) -> float:
    if n > 512:
        return _NEVER
    if n > (96 if element == COMPLEX128 else 128):
        return max(8, n * n / (2048 if element.is_complex else 4096))
    return 4 if element.is_complex and n > 32 else 1


def _least_for_svd(m: int, n: int, element: Element) -> float:
    longer, shorter = max(m, n), min(m, n)
    on_chip = longer <= 64 if element == COMPLEX128 else longer <= 128 or (longer <= 512 and shorter <= 16)
    return 1 if on_chip else _NEVER if shorter > 512 else max(16, m * n / 2048)


def _triangular_solve_is_slower(n: int, sides: int, items: int) -> bool:
    return sides > 16 and (items > 4 if n > 128 else n > 32 and items < 4)


def is_slower(operator: str, shapes: Sequence[Shape], element: Element) -> bool:
    """`shapes` are those of the operator's tensors."""
    *batch, m, n = shapes[0]
    items = max(math.prod(shape[:-2]) for shape in shapes)
    if operator in ("cholesky_solve", "cholesky_inverse"):
        return _triangular_solve_is_slower(m, n, items)
    if operator == "linalg_solve_triangular":
        return _triangular_solve_is_slower(n, math.prod(shapes[1][-2:]) // n, items)
    if operator in ("linalg_qr", "linalg_lstsq"):
        return items < _least_for_qr(m, n, element)
    if operator == "_linalg_eigh":
        return items < _least_for_eigh(n, element)
    if operator == "_linalg_svd":
        return items < _least_for_svd(m, n, element)
    return operator != "linalg_cholesky_ex" and math.prod(batch) < _least_for_lu(m, n, element)
