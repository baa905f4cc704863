"""The releases of PyTorch whose operators hone can stand in for.

The outputs' strides, and what the gradients make of the saved factors, are no part of PyTorch's interface. So a release
is added only once tests/python has passed with it.
"""

import torch

KNOWN_VERSIONS = ("2.9", "2.10", "2.11", "2.12", "2.13")


def installed_version() -> str:
    return ".".join(torch.__version__.split(".")[:2])


# As det and slogdet still do, where the matrix is real and contiguous.
SOLVE_FACTORISES_TRANSPOSE = installed_version() in ("2.9", "2.10")
