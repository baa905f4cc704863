"""Decides once, for each layout and set of options, who gets a call of an operator and how."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch

from .. import _native
from .._elements import COMPLEX64, COMPLEX128, FLOAT32, FLOAT64
from .._library import Device, default_library
from .._recipes import IrregularLayoutError, Outcome, Program
from .._views import Layout, Shape, dense_strides
from ._limits import is_slower
from ._operators import Amendment, Call, DeclinedError, Operator

_ELEMENTS = {getattr(torch, element.name): element for element in (FLOAT32, FLOAT64, COMPLEX64, COMPLEX128)}


class Policy(NamedTuple):
    is_on_gpu: bool
    takes_all: bool

    @property
    def dispatch_key(self) -> str:
        return "CUDA" if self.is_on_gpu else "CPU"


class Work(NamedTuple):
    program: Program
    expansions: dict[int, Shape]  # the inputs to make contiguous first, and their new shapes
    allocations: tuple[tuple[Shape, Shape, torch.dtype], ...]
    amend: Amendment | None


class Plan(NamedTuple):
    outcome: Outcome
    traced: "_native.Program | None" = None
    work: Work | None = None  # only if the call is taken


def _layouts_of(tensors: Sequence[torch.Tensor]) -> list[Layout]:
    first = tensors[0]
    for tensor in tensors:
        is_like_first = tensor.dtype == first.dtype and tensor.device == first.device
        if (
            not is_like_first
            or tensor.dtype not in _ELEMENTS
            or tensor.is_conj()
            or tensor.is_neg()
            or not tensor.numel()
        ):
            raise DeclinedError
    return [Layout(_ELEMENTS[tensor.dtype], tuple(tensor.shape), tensor.stride()) for tensor in tensors]


def _compose(
    operator: Operator, policy: Policy, arguments: Sequence[Any], options: dict[str, Any]
) -> tuple[Call, dict[int, Shape]]:
    given = _layouts_of(arguments[: operator.tensors])
    regular, expansions = list(given), {}
    while True:
        call = Call(given, regular, is_on_gpu=policy.is_on_gpu)
        try:
            operator.compose(call, *arguments[operator.tensors :], **options)
        except IrregularLayoutError as irregular:
            expansions[irregular.position] = shape = irregular.shape
            regular[irregular.position] = Layout(given[0].element, shape, dense_strides(shape))
        else:
            return call, expansions


# Opening a device that cannot be used would take its time again with every new shape.
_unusable: set[str] = set()


def _device_of(tensor: torch.Tensor) -> Device | None:
    name = "host" if tensor.is_cpu else f"{'hip' if torch.version.hip else 'cuda'}:{tensor.get_device()}"
    try:
        return None if name in _unusable else default_library().device(name)
    except (RuntimeError, ValueError, OSError, MemoryError) as error:
        _native.note_trouble(str(error))
        _unusable.add(name)
        return None


def plan_call(operator: Operator, policy: Policy, arguments: Sequence[Any], options: dict[str, Any]) -> Plan:
    try:
        call, expansions = _compose(operator, policy, arguments, options)
    except DeclinedError:
        return Plan(Outcome.NOT_FOR_HONE)
    device = _device_of(arguments[0])
    try:
        program = call.finish(operator.full_name, device)
    except RuntimeError as error:
        # The library was shipped without one of the routines.
        _native.note_trouble(str(error))
        return Plan(Outcome.NOT_TUNED, call.finish(operator.full_name, None).native)
    if not device:
        return Plan(Outcome.NO_DEVICE, program.native)
    if not policy.takes_all and program.outcome is not Outcome.TAKEN:
        return Plan(program.outcome, program.native)
    if not policy.takes_all and is_slower(operator.name, call.shapes, call.layouts[0].element):
        return Plan(Outcome.VENDOR_IS_FASTER, program.native)
    allocations = tuple(
        (output.shape, dense_strides(output.shape, output.order), getattr(torch, output.element.name))
        for output in program.outputs
    )
    return Plan(Outcome.TAKEN, program.native, Work(program, expansions, allocations, call.amend))
