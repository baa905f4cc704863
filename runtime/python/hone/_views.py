"""Where the entries of a batch of matrices lie, without the memory itself."""

import enum
import itertools
import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from ._elements import Element

Shape = tuple[int, ...]


class Order(enum.Enum):
    COLUMNS = "each column lies side by side, as in LAPACK"
    ROWS = "each row does, as in C"


class Layout(NamedTuple):
    """Of a caller's array. Strides count elements."""

    element: Element
    shape: Shape
    strides: Shape

    @property
    def is_contiguous(self) -> bool:
        return 0 in self.shape or common_stride(self.shape, self.strides, 1) == 1

    @property
    def is_without_gaps(self) -> bool:
        """Whether it is contiguous in some order of its dimensions."""
        ordered = sorted(zip(self.strides, self.shape, strict=True), reverse=True)
        return Layout(self.element, tuple(x[1] for x in ordered), tuple(x[0] for x in ordered)).is_contiguous


def common_stride(shape: Shape, strides: Shape, otherwise: int) -> int | None:
    """The one stride that walks these dimensions in C's order, if there is one."""
    walked = [(size, stride) for size, stride in zip(shape, strides, strict=True) if size != 1]
    if not walked or 0 in shape:
        return otherwise
    for (_, outer), (size, inner) in itertools.pairwise(walked):
        if outer != size * inner:
            return None
    return walked[-1][1]


def dense_strides(shape: Shape, order: Order = Order.ROWS) -> Shape:
    if order is Order.COLUMNS:
        *batch, columns, rows = dense_strides((*shape[:-2], shape[-1], shape[-2]))
        return (*batch, rows, columns)
    return tuple(math.prod(max(size, 1) for size in shape[axis + 1 :]) for axis in range(len(shape)))


def broadcast(*shapes: Shape) -> Shape:
    count = max(map(len, shapes))
    sizes = [set(axis) - {1} for axis in zip(*((1,) * (count - len(shape)) + shape for shape in shapes), strict=True)]
    if any(len(axis) > 1 for axis in sizes):
        raise ValueError(f"batches of the shapes {' and '.join(map(str, shapes))} could not be broadcast together")
    return tuple(max(axis, default=1) for axis in sizes)


@dataclass(eq=False)
class Buffer:
    element: Element
    count: int | None  # of elements; None in a caller's array


class Address(NamedTuple):
    buffer: Buffer
    offset: int  # in bytes


@dataclass(frozen=True)
class View:
    """Matrices that lie one stride apart. A vector is a column, and a number has one row too."""

    buffer: Buffer
    batch: Shape
    rows: int
    columns: int
    item_step: int
    row_step: int
    column_step: int
    offset: int = 0

    @property
    def element(self) -> Element:
        return self.buffer.element

    @property
    def items(self) -> int:
        return math.prod(self.batch)

    @property
    def transposed(self) -> "View":
        return replace(self, rows=self.columns, columns=self.rows, row_step=self.column_step, column_step=self.row_step)

    @property
    def is_by_columns(self) -> bool:
        """Whether a routine can take it as it is."""
        has_columns = (self.rows == 1 or self.row_step == 1) and (self.columns == 1 or self.column_step >= self.rows)
        return has_columns or self.rows * self.columns * self.items == 0

    @property
    def order(self) -> Order:
        return Order.COLUMNS if self.is_by_columns else Order.ROWS

    def fills_buffer(self, order: Order) -> bool:
        by_columns = self if order is Order.COLUMNS else self.transposed
        size = self.rows * self.columns
        return by_columns.is_by_columns and self.buffer.count == size * self.items and self.offset == 0

    def part(self, rows: int, columns: int, first_row: int = 0) -> "View":
        return replace(self, rows=rows, columns=columns, offset=self.offset + first_row * self.row_step)

    def stretched(self, batch: Shape) -> "View":
        """It must have one item, or as many as the batch."""
        return replace(self, batch=batch, item_step=self.item_step if self.items == math.prod(batch) else 0)

    @property
    def address(self) -> Address:
        return Address(self.buffer, self.offset * self.element.size)

    @property
    def matrix(self) -> tuple[Address, int, int]:
        """As a routine takes it: with a leading dimension and a stride."""
        assert self.is_by_columns
        return self.address, max(self.column_step if self.columns > 1 else 0, self.rows, 1), self.item_step

    @property
    def vector(self) -> tuple[Address, int]:
        assert self.is_by_columns
        return self.address, self.item_step
