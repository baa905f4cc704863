"""Turns `answer`, `atol` and `verify` into what the gate compares."""

import inspect
import math
import uuid
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arguments import Array
from .family import Judging
from .kernel import Kernel
from .relay import Outputs, Relay

# Kernel Tuner calls numpy.allclose, with its own default for atol and NumPy's for rtol.
_USUAL_ATOL, _RTOL = 1e-6, 1e-5

# As in docs/judging.md: in an output of fewer numbers, the inputs' magnitudes count too.
_FEW_NUMBERS = 32


def _answered(kernel: Kernel, answer: Sequence[Any] | None) -> dict[int, Array]:
    """The arrays that have an answer, by their positions."""
    if answer is None:
        return {}
    if not isinstance(answer, list | tuple) or len(answer) != len(kernel.arguments):
        raise ValueError(f"answer must be a list of {len(kernel.arguments)} entries, with None for each input")
    pairs = enumerate(zip(kernel.arguments, answer, strict=True))
    return {
        position: argument
        for position, (argument, expected) in pairs
        if expected is not None and isinstance(argument, Array) and argument.words.size
    }


def _expected_words(kernel: Kernel, answer: Sequence[Any] | None) -> Outputs:
    arrays = _answered(kernel, answer).items()
    return {array.name: array.expected_words((answer or ())[place], f"answer[{place}]") for place, array in arrays}


def _changed(kernel: Kernel, after: Outputs) -> set[str]:
    """The arrays in which a run has changed a bit."""
    return {
        array.name
        for array in kernel.arrays
        if not np.array_equal(array.words.view(np.uint8), after[array.name].view(np.uint8))
    }


def _largest(array: Array, words: NDArray[Any]) -> float:
    magnitudes = np.abs(array.numbers_of(words))
    return float(magnitudes.max(initial=0, where=np.isfinite(magnitudes)))


def _tolerance(kernel: Kernel, expected: Outputs, atol: float | None, has_answer: bool) -> float | None:
    """What numpy.allclose allows at an output's largest number, as a share of that number. None is hone's default.

    A family has one tolerance, so the strictest of the outputs' holds.
    """
    outputs = [array for array in kernel.arrays if array.is_floating and array.name in expected]
    if atol is None:
        return _RTOL if has_answer and outputs and all(array.type == "double" for array in outputs) else None
    scale = 0.0
    for output in outputs:
        largest = _largest(output, expected[output.name])
        if output.words.size < _FEW_NUMBERS or largest == 0:
            largest = max(largest, *(_largest(array, array.words) for array in kernel.operands if array.is_floating))
        scale = max(scale, largest)
    share = _RTOL + (float(atol) / scale if scale else 0)
    if share >= 1:
        raise ValueError(
            f"atol={atol} is as large as every result, of which the largest is {scale:g}: zeros would pass"
        )
    return share


def _verifying(kernel: Kernel, verify: Callable[..., Any], answer: Sequence[Any] | None, atol: float | None) -> Relay:
    """Calls `verify` as Kernel Tuner does: with the results that have an answer, or without any answer with all."""
    wanted = {array.name: array for array in (_answered(kernel, answer).values() if answer else kernel.arrays)}
    taken = inspect.signature(verify).parameters.values()
    takes_atol = any(parameter.name == "atol" or parameter.kind is parameter.VAR_KEYWORD for parameter in taken)
    keywords = {"atol": _USUAL_ATOL if atol is None else atol} if takes_atol else {}

    def accepts(outputs: Outputs) -> bool:
        names = [argument.name for argument in kernel.arguments]
        results = [wanted[name].like_given(outputs[name]) if name in wanted else None for name in names]
        return bool(verify(answer, results, **keywords))

    return Relay(kernel.operands, wanted, accepts)


class Criteria:
    """What the user has said of right results. With a `relay`, Python judges them."""

    def __init__(
        self,
        kernel: Kernel,
        answer: Sequence[Any] | None,
        atol: float | None,
        verify: Callable[..., Any] | None,
        is_unordered: bool | None,
        reads_unwritten_shared: bool,
    ) -> None:
        if atol is not None and not 0 <= atol < math.inf:
            raise ValueError(f"atol is {atol!r}; expected a finite number of at least 0")
        self._kernel, self._atol = kernel, atol
        self._is_unordered, self._reads_unwritten_shared = is_unordered, reads_unwritten_shared
        self._answered = {array.name for array in _answered(kernel, answer).values()}
        self._answers = {} if verify else _expected_words(kernel, answer)
        self.relay = _verifying(kernel, verify, answer, atol) if verify else None

    def judging(self, after: Outputs) -> Judging:
        """`after` is what the baseline has left in the arrays, which tells the outputs from the inputs."""
        kernel = self._kernel
        outputs = self._answered | _changed(kernel, after)
        if not outputs:
            raise ValueError(
                f"{kernel.name} leaves its arrays as they are, so nothing could be checked; "
                "give it other inputs, or an answer"
            )
        has_fractions = any(array.is_floating for array in kernel.arrays if array.name in outputs)
        is_unordered = self._is_unordered
        if is_unordered is None:
            is_unordered = has_fractions and kernel.source.mentions(rb"[aA]tomic(Add|Sub)")
        expected = {name: self._answers.get(name, after[name]) for name in outputs}
        return Judging(
            outputs=outputs,
            answers=self._answers,
            tolerance=None if self.relay else _tolerance(kernel, expected, self._atol, bool(self._answers)),
            is_unordered=is_unordered,
            reads_unwritten_shared=self._reads_unwritten_shared,
            # Nothing tells whether a function still does what it did, so no earlier verdict may count.
            judge=self.relay.judge_text(uuid.uuid4().hex) if self.relay else None,
        )
