"""Sends PyTorch's batched linear algebra to hone, where hone is faster."""

import sys
import warnings
from typing import Literal

import torch

from .. import _native
from ._kernels import make_kernel
from ._operators import OPERATORS
from ._plans import Policy
from ._versions import KNOWN_VERSIONS, installed_version

__all__ = ["KNOWN_VERSIONS", "disable", "enable", "is_enabled"]

# `hone run` brings a copy of this package, and the program may have another. Only one may override at a time.
_registrations: list[torch.library.Library] = vars(sys).setdefault("_hone_torch_registrations", [])


def _obstacle(device_type: str) -> str | None:
    if installed_version() not in KNOWN_VERSIONS:
        return f"hone supports PyTorch {', '.join(KNOWN_VERSIONS)}, not {torch.__version__}"
    if device_type == "cuda" and not (torch.version.cuda or torch.version.hip):
        return "this PyTorch is built for neither CUDA nor ROCm"
    return None


def enable(*, take: Literal["faster", "all"] = "faster", device_type: Literal["cuda", "cpu"] = "cuda") -> bool:
    """Overrides the operators in this process. Returns False, and changes nothing, in a PyTorch that it cannot serve.

    With take="all", hone gets every call that it can do, tuned or not. "cuda" also means ROCm, as it does in PyTorch;
    "cpu" sends CPU tensors to the host executor, which is only good for testing.
    """
    if take not in ("faster", "all") or device_type not in ("cuda", "cpu"):
        raise ValueError(f"take is {take!r} and device_type {device_type!r}; expected faster or all, and cuda or cpu")
    obstacle = _obstacle(device_type)
    if obstacle:
        _native.note_trouble(f"PyTorch's operators were left as they are: {obstacle}")
        return False
    disable()
    policy = Policy(is_on_gpu=device_type == "cuda", takes_all=take == "all")
    registration = torch.library.Library("aten", "IMPL")  # type: ignore[no-untyped-call]
    _registrations.append(registration)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?s).*Overriding a previously registered kernel")
        for position, operator in enumerate(OPERATORS):
            kernel = make_kernel(position, operator, policy)
            registration.impl(operator.name, kernel, policy.dispatch_key)  # type: ignore[no-untyped-call]
    return True


def disable() -> None:
    """Gives the operators back to PyTorch. Graphs that captured hone's kernels stay valid."""
    while _registrations:
        _registrations.pop()._destroy()  # type: ignore[no-untyped-call]


def is_enabled() -> bool:
    return bool(_registrations)
