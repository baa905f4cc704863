"""Where PyTorch's own way is faster than hone's tuned kernels."""

from .._views import Layout


def is_slower(operator: str, matrices: Layout) -> bool:
    return max(matrices.shape[-2:]) > 128
