"""Runs an operation of hone.linalg on arrays of any kind."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from . import _native
from ._arrays import common_kind, kind_of
from ._elements import Element
from ._library import Device, default_library
from ._recipes import IrregularLayoutError, Program, Recipe
from ._staging import Stage, span_of
from ._views import Layout, Order, dense_strides

# Adds an operation's calls and results to a recipe, given its options.
Composer = Callable[..., None]


@functools.lru_cache(maxsize=1024)
def _program(
    compose: Composer, layouts: tuple[Layout, ...], options: tuple[object, ...], order: Order | None, device: Device
) -> Program:
    recipe = Recipe(layouts, order)
    compose(recipe, *options)
    return recipe.finish("hone.linalg." + compose.__name__.lstrip("_"), device)


class Operands:
    def __init__(self, *arrays: Any) -> None:
        self._kinds = [kind_of(array) for array in arrays]
        self._kind = common_kind(self._kinds)
        self._stream = self._kind.stream()
        self.arrays = [kind.plain(array) for kind, array in zip(self._kinds, arrays, strict=True)]
        self._borrowed = [kind.borrow(x, self._stream) for kind, x in zip(self._kinds, self.arrays, strict=True)]

    @property
    def layouts(self) -> tuple[Layout, ...]:
        return tuple(borrowed.layout for borrowed in self._borrowed)

    def _replace(self, position: int, array: Any) -> None:
        self.arrays[position], self._borrowed[position] = array, self._kinds[position].borrow(array, self._stream)

    def convert(self, elements: Sequence[Element]) -> None:
        for position, element in enumerate(elements):
            if self.layouts[position].element != element:
                self._replace(position, self._kinds[position].convert(self.arrays[position], element))
            if self.layouts[position].element != element:
                raise TypeError(f"the arrays must be converted to {element.name}, which their library does not do")

    def _compact(self, position: int, shape: tuple[int, ...]) -> None:
        self._replace(position, self._kinds[position].compact(self.arrays[position], shape))
        if not self.layouts[position].is_contiguous:
            raise ValueError(f"the array must be made contiguous in the shape {shape}, which its library does not do")

    def _prepare(self, compose: Composer, options: tuple[object, ...], device: Device, stage: Stage) -> Program:
        # The gaps of a slice would travel too.
        for position, layout in enumerate(self.layouts if stage.makes_copies else ()):
            if span_of(layout)[1] > 2 * math.prod(layout.shape) * layout.element.size:
                self._compact(position, layout.shape)
        while True:
            try:
                return _program(compose, self.layouts, options, self._kind.order, device)
            except IrregularLayoutError as irregular:
                self._compact(irregular.position, irregular.shape)

    def run(self, compose: Composer, *options: object, failure: str = "") -> list[Any]:
        """`failure` is the message of the LinAlgError for an item that fails the operation's check."""
        kind, stream = self._kind, self._stream
        device = default_library().device(kind.device_name)
        stage = Stage(device, kind)
        program = self._prepare(compose, options, device, stage)
        addresses = [stage.scratch(program.scratch_bytes)]
        addresses += [stage.twin(x.address, x.layout, is_read=True, is_written=False) for x in self._borrowed]
        results = []
        for output in program.outputs:
            result, address = kind.empty(device, output)
            layout = Layout(output.element, output.shape, dense_strides(output.shape))
            addresses.append(stage.twin(address, layout, is_read=False, is_written=True))
            results.append(result)
        failed = _native.run(program.native, stream, *addresses)
        _native.trace(program.native)
        stage.finish(self._kinds, stream)
        if failed >= 0:
            index = tuple(map(int, np.unravel_index(failed, program.checked_batch)))
            raise np.linalg.LinAlgError(failure + (f", at the index {index} of the batch" if index else ""))
        return [kind.finish(result) for result in results]
