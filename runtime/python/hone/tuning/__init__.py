"""Kernel Tuner's calls, served by `hone tune`. docs/tune-kernel.md lists their options."""

from . import file_utils, util
from .commands import TuningError
from .interface import run_kernel, tune_kernel

__all__ = ["TuningError", "file_utils", "run_kernel", "tune_kernel", "util"]
