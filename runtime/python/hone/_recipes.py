"""Collects the calls that make up an operation, and turns them into a program for the extension.

A program depends only on layouts, so it is made once for each. Its addresses are the scratch memory's, the inputs', and
then the outputs'.
"""

import enum
import math
from collections.abc import Sequence
from typing import NamedTuple

from . import _native
from ._elements import INT32, LETTERS, Element
from ._library import Device
from ._views import Address, Buffer, Layout, Order, Shape, View, common_stride

# hone.h's values.
NO_TRANSPOSE, TRANSPOSE, CONJUGATE_TRANSPOSE = 111, 112, 113

NO_CHECK = (0, 0, 0)

_ALIGNMENT = 256


class Outcome(enum.IntEnum):
    """As in runtime/books.h."""

    TAKEN = 0
    FAILED = 1
    NOT_TUNED = 2
    VENDOR_IS_FASTER = 3
    NOT_FOR_HONE = 4
    NO_DEVICE = 5


class Role(enum.IntEnum):
    """Of a call in a program."""

    SERVES_OTHERS = 0
    IS_TRACED = 1
    DECIDES = 2  # it is traced, and hone takes the program from another library only if it is tuned for this call


class Part(enum.IntEnum):
    """Of a matrix, as `matcopy` numbers them."""

    ALL = 0
    LOWER = 1
    UPPER = 2

    @property
    def transposed(self) -> "Part":
        return (Part.ALL, Part.UPPER, Part.LOWER)[self]

    @property
    def fill(self) -> int:
        return 121 if self is Part.UPPER else 122


def as_stored(view: View, part: Part = Part.ALL) -> tuple[View, int, Part]:
    """The matrix by columns that lies in the view's memory, the operation that gives the view, and the part in it."""
    return (view, NO_TRANSPOSE, part) if view.is_by_columns else (view.transposed, TRANSPOSE, part.transposed)


class IrregularLayoutError(Exception):
    """No routine can walk an input. Its own library must first broadcast it to `shape`, and make that contiguous."""

    def __init__(self, position: int, shape: Shape) -> None:
        self.position, self.shape = position, shape


class Output(NamedTuple):
    element: Element
    shape: Shape
    order: Order


class Program(NamedTuple):
    native: "_native.Program"
    outcome: Outcome
    scratch_bytes: int
    outputs: tuple[Output, ...]
    checked_batch: Shape


class Recipe:
    def __init__(self, layouts: Sequence[Layout], order: Order | None = None) -> None:
        """`order` is that of the results for which the operation names none. By default they stay as they lie."""
        self.layouts = layouts
        self.order = order
        self._buffers = [Buffer(layout.element, None) for layout in layouts]
        self._outputs: list[Output] = []
        self._steps: list[tuple[str, str, tuple[int | bytes | Address, ...], Role]] = []
        self._checked: View | None = None

    def take(self, position: int, batch: Shape | None = None, *, dimensions: int = 2) -> View:
        """An input, broadcast to a batch. With one dimension, its items are columns."""
        _, shape, strides = self.layouts[position]
        own, core, steps = shape[:-dimensions], shape[-dimensions:], strides[-dimensions:]
        batch = own if batch is None else batch
        item_steps = tuple(stride if size != 1 else 0 for size, stride in zip(own, strides, strict=False))
        item_step = common_stride(batch, (0,) * (len(batch) - len(own)) + item_steps, 0)
        (rows, columns), (row_step, column_step) = (*core, 1)[:2], (*steps, 1)[:2]
        view = View(self._buffers[position], batch, rows, columns, item_step or 0, row_step, column_step)
        if item_step is None:
            raise IrregularLayoutError(position, batch + core)
        if not (view.is_by_columns or view.transposed.is_by_columns):
            raise IrregularLayoutError(position, shape)
        return view

    @staticmethod
    def new(element: Element, batch: Shape, rows: int = 1, columns: int = 1, order: Order = Order.COLUMNS) -> View:
        steps = (1, max(rows, 1)) if order is Order.COLUMNS else (max(columns, 1), 1)
        return View(Buffer(element, math.prod(batch) * rows * columns), batch, rows, columns, rows * columns, *steps)

    def new_info(self, batch: Shape) -> View:
        return self.new(INT32, batch)

    def call(self, routine: str, element: Element, *arguments: int | bytes | Address, role: Role | None = None) -> None:
        """The arguments are those of the strided function.

        By default the first call decides. Later ones use its factors, and do well enough on their callees' winners.
        """
        if role is None:
            role = Role.IS_TRACED if any(step[-1] is Role.DECIDES for step in self._steps) else Role.DECIDES
        self._steps.append((routine, LETTERS[element], arguments, role))

    def call_beside(self, routine: str, element: Element, *arguments: int | bytes | Address) -> None:
        self.call(routine, element, *arguments, role=Role.SERVES_OTHERS)

    def copy_into(self, target: View, source: View, part: Part = Part.ALL) -> None:
        """The rest of the target gets zeros."""
        if not target.is_by_columns:
            target, source, part = target.transposed, source.transposed, part.transposed
        stored, operation, _ = as_stored(source)
        sizes = (target.rows, target.columns)
        self.call_beside(
            "matcopy", target.element, part, operation, *sizes, *stored.matrix, *target.matrix, target.items
        )

    def copy(self, source: View, part: Part = Part.ALL, order: Order = Order.COLUMNS) -> View:
        target = self.new(source.element, source.batch, source.rows, source.columns, order)
        self.copy_into(target, source, part)
        return target

    def by_columns(self, source: View) -> View:
        """For a routine that only reads it."""
        if source.is_by_columns:
            return source
        return self.copy(source.stretched(()) if source.item_step == 0 else source).stretched(source.batch)

    def require_success(self, info: View) -> None:
        self._checked = info

    def give_matrices(self, view: View, order: Order | None = None) -> None:
        """Makes it the next output. That takes a copy only if it is not a whole buffer in the order."""
        order = order or self.order or view.order
        self._give(view, Output(view.element, (*view.batch, view.rows, view.columns), order))

    def give_vectors(self, view: View) -> None:
        self._give(view, Output(view.element, (*view.batch, view.rows * view.columns), Order.ROWS))

    def give_numbers(self, view: View) -> None:
        self._give(view, Output(view.element, view.batch, Order.ROWS))

    def give_nothing(self, element: Element) -> None:
        self.give_numbers(self.new(element, (0,)))

    def _give(self, view: View, output: Output) -> None:
        if not view.fills_buffer(output.order) or view.buffer in self._buffers:
            view = self.copy(view, order=output.order)
        self._buffers.append(view.buffer)
        self._outputs.append(output)

    def finish(self, name: str, device: Device | None) -> Program:
        """Without a device it can only be traced."""
        places = {buffer: (position, 0) for position, buffer in enumerate(self._buffers, 1)}
        scratch_bytes = 0

        def place(address: Address) -> tuple[int, int]:
            nonlocal scratch_bytes
            if address.buffer not in places:
                places[address.buffer] = (0, scratch_bytes)
                size = (address.buffer.count or 0) * address.buffer.element.size
                scratch_bytes += size + -size % _ALIGNMENT
            position, start = places[address.buffer]
            return position, start + address.offset

        steps = tuple(
            (routine, letter, tuple(place(x) if isinstance(x, Address) else x for x in given), role, False, False)
            for routine, letter, given, role in self._steps
        )
        checked = (*place(self._checked.address), self._checked.items) if self._checked else NO_CHECK
        native, outcome, supplied_bytes = _native.prepare(device and device.native, name, steps, scratch_bytes, checked)
        return Program(
            native, Outcome(outcome), supplied_bytes, tuple(self._outputs), self._checked.batch if self._checked else ()
        )
