"""What PyTorch's dispatcher calls. A small batch takes a few microseconds on the GPU, so every step here counts."""

from collections.abc import Callable, Sequence
from itertools import starmap
from operator import itemgetter
from typing import Any

import torch

from .. import _native
from .._recipes import Outcome
from ._operators import Operator
from ._plans import Plan, Policy, Work, plan_call

_MOST_PLANS = 4096

# Does a call that is taken, given its arguments. It gives None if the original must have the last word.
_Runner = Callable[[Sequence[Any]], Any]

# The allocators and the stream as torch.compile's generated code has them, without the dispatcher.
_internals: Any = torch._C


def _hide_from_compiler(function: Callable[..., Any]) -> None:
    """Between its graphs, torch.compile would trace any Python that runs, a kernel's too."""
    frames = _internals._dynamo.eval_frame
    skip = frames._FrameAction.SKIP
    frames.set_code_exec_strategy(function.__code__, frames._FrameExecStrategy(skip, skip))


def _runner(work: Work, tensors: int, number: int) -> _Runner:
    """For the device of that number, which is -1 for the CPU."""
    guards, is_on_gpu = _internals._dynamo.guards, number >= 0
    empty = guards._empty_strided_cuda if is_on_gpu else guards._empty_strided_cpu
    current_device = _internals._cuda_getDevice if is_on_gpu else lambda: number
    current_stream = _internals._cuda_getCurrentRawStream if is_on_gpu else lambda _: 0
    run, address_of = _native.run, torch.Tensor.data_ptr
    (program, _, scratch_bytes, _, _), expansions, allocations, amend = work
    finish = amend or (itemgetter(0) if len(allocations) == 1 else tuple)

    def run_here(arguments: Sequence[Any]) -> Any:
        if current_device() != number:
            with torch.cuda.device(number):
                return run_here(arguments)
        if expansions:
            arguments = [
                x.expand(expansions[at]).contiguous() if at in expansions else x for at, x in enumerate(arguments)
            ]
        outputs = [*starmap(empty, allocations)]
        scratch: Any = scratch_bytes and empty((scratch_bytes,), (1,), torch.uint8)
        addresses = map(address_of, (*arguments[:tensors], *outputs))
        failed = run(program, current_stream(number), scratch_bytes and address_of(scratch), *addresses)
        return finish(outputs) if failed < 0 else None

    return run_here


def make_kernel(position: int, operator: Operator, policy: Policy) -> Callable[..., Any]:
    """It must be made before it takes the original's place."""
    original = torch.library.get_kernel(operator.full_name, policy.dispatch_key)
    keys = _internals.DispatchKeySet(getattr(_internals.DispatchKey, policy.dispatch_key))
    name, tensors, keeps_books, count = operator.full_name, operator.tensors, _native.keeps_books(), _native.count
    known: dict[tuple[Any, ...], tuple[Plan, _Runner | None]] = {}

    def learn(key: tuple[Any, ...], arguments: tuple[Any, ...], options: dict[str, Any]) -> tuple[Plan, _Runner | None]:
        if len(known) >= _MOST_PLANS:
            known.clear()
        plan = plan_call(operator, policy, arguments, options)
        entry = known[key] = plan, plan.work and _runner(plan.work, tensors, arguments[0].get_device())
        return entry

    def kernel(*arguments: Any, **options: Any) -> Any:
        a = arguments[0]
        key: tuple[Any, ...] = (
            a.shape,
            a.stride(),
            a.dtype,
            a.get_device(),
            a.is_conj(),
            a.is_neg(),
            arguments[tensors:],
            *options.items(),
        )
        if tensors == 2:
            b = arguments[1]
            key = (key, b.shape, b.stride(), b.dtype, b.get_device(), b.is_conj(), b.is_neg())
        (outcome, traced, _), runner = known.get(key) or learn(key, arguments, options)
        try:
            results = runner(arguments) if runner else None
            if results is not None:
                return results
            # hone has changed no input, so the original can still raise its own error, or succeed.
            outcome = Outcome.NOT_FOR_HONE if runner else outcome
        except (RuntimeError, MemoryError) as error:
            _native.note_trouble(str(error))
            outcome = Outcome.NO_DEVICE
        except FloatingPointError:
            outcome = Outcome.FAILED
            raise
        finally:
            if keeps_books:
                count(position, name, outcome, traced)
        return original.call_boxed(keys, *arguments, **options)

    _hide_from_compiler(kernel)
    return kernel
