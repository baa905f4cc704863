"""What PyTorch's dispatcher calls. A small batch takes a few microseconds on the GPU, so every step here counts."""

from collections.abc import Callable
from typing import Any

import torch

from .. import _native
from .._recipes import Outcome
from ._operators import Operator
from ._plans import Plan, Policy, Work, plan_call

_MOST_PLANS = 4096

# The allocators and the stream as torch.compile's generated code has them, without the dispatcher.
_internals: Any = torch._C


def _hide_from_compiler(function: Callable[..., Any]) -> None:
    """Between its graphs, torch.compile would trace any Python that runs, a kernel's too."""
    frames = _internals._dynamo.eval_frame
    skip = frames._FrameAction.SKIP
    frames.set_code_exec_strategy(function.__code__, frames._FrameExecStrategy(skip, skip))


def _runner(policy: Policy) -> Callable[[Work, tuple[Any, ...], int], Any]:
    """The function that does a taken call on a device. It gives None if the original must have the last word."""
    guards, run, byte = _internals._dynamo.guards, _native.run, torch.uint8
    empty = guards._empty_strided_cuda if policy.is_on_gpu else guards._empty_strided_cpu
    current_device = _internals._cuda_getDevice if policy.is_on_gpu else lambda: -1
    current_stream = _internals._cuda_getCurrentRawStream if policy.is_on_gpu else lambda _: 0
    address_of = torch.Tensor.data_ptr

    def do(work: Work, inputs: tuple[Any, ...], number: int) -> Any:
        if number != current_device():
            with torch.cuda.device(number):
                return do(work, inputs, number)
        program, device, expansions, allocations, amend = work
        for position, shape in expansions:
            inputs = (*inputs[:position], inputs[position].expand(shape).contiguous(), *inputs[position + 1 :])
        outputs = [empty(shape, strides, dtype) for shape, strides, dtype in allocations]
        scratch = empty((program.scratch_bytes,), (1,), byte) if program.scratch_bytes else inputs[0]
        addresses = (address_of(scratch), *map(address_of, inputs), *map(address_of, outputs))
        stream = current_stream(number)
        run(program.native, stream, *addresses)
        if program.check and program.first_failure(device, stream, addresses) >= 0:
            return None
        return amend(*outputs) if amend else tuple(outputs) if len(outputs) > 1 else outputs[0]

    return do


def make_kernel(position: int, operator: Operator, original: Any, policy: Policy) -> Callable[..., Any]:
    plans: dict[tuple[Any, ...], Plan] = {}
    name, tensors, do, keeps_books = "aten::" + operator.name, operator.tensors, _runner(policy), _native.keeps_books()
    taken, failed, given_back = Outcome.TAKEN, Outcome.FAILED, Outcome.NOT_FOR_HONE

    def kernel(keyset: Any, *arguments: Any, **options: Any) -> Any:
        a = arguments[0]
        number = a.get_device()
        key = (a.shape, a.stride(), a.dtype, number, a.is_conj(), a.is_neg(), arguments[tensors:], *options.items())
        if tensors == 2:
            b = arguments[1]
            key = (key, b.shape, b.stride(), b.dtype, b.get_device(), b.is_conj(), b.is_neg())
        plan = plans.get(key)
        if plan is None:
            if len(plans) == _MOST_PLANS:
                plans.clear()
            plan = plans[key] = plan_call(operator, policy, arguments, options)
        outcome, traced, work = plan
        results = None
        try:
            if work:
                # hone has changed no input, so the original can still raise its own error, or succeed.
                outcome = failed
                results = do(work, arguments[:tensors], number)
                outcome = given_back if results is None else taken
        except (RuntimeError, MemoryError) as error:
            _native.note_trouble(str(error))
            outcome = Outcome.NO_DEVICE
        finally:
            if keeps_books:
                _native.count(position, name, outcome, traced)
        return original.call_boxed(keyset, *arguments, **options) if results is None else results

    _hide_from_compiler(kernel)
    return kernel
