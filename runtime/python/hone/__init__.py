"""Tuned and checked GPU kernels: `hone.linalg`, `hone.torch`, `hone.load` and `hone.tune_kernel`."""

import importlib
from typing import TYPE_CHECKING, Any

from . import _native

if TYPE_CHECKING:
    from . import linalg, torch
    from ._arrays import Array
    from ._shipped import load
    from .tuning import run_kernel, tune_kernel

__all__ = ["Array", "linalg", "load", "run_kernel", "torch", "tune_kernel"]
__version__ = _native.version

# Imported on first use: `hone run` brings this package into programs that have no NumPy.
_HOMES = {"Array": "._arrays", "load": "._shipped", "run_kernel": ".tuning", "tune_kernel": ".tuning"}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(importlib.import_module(_HOMES[name], __name__), name)
    if name in __all__:
        return importlib.import_module("." + name, __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
