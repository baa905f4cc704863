"""A shipped family's declaration, as its pack has it. runtime/base/pack.h explains the fields."""

from typing import NamedTuple

from . import _native
from ._elements import BFLOAT, COMPLEX, FLOAT, Element
from ._library import Device

NONE = -1
_SCALAR, _IN = 0, 1
_NUMBERS, _BFLOAT16 = 1, 3
_PLAIN, _STRIDED_BATCHED = 1 << 0, 1 << 2
_COUNTS_ITEMS, _BY_POINTER_MODE = 1 << 0, 1 << 4


class Argument(NamedTuple):
    name: str
    direction: int
    content: int
    size: int
    alignment: int
    forms: int
    traits: int
    options: list[tuple[str, int]]
    rows: int
    fixed_rows: int
    columns: int
    leading: int
    stride: int
    items: int
    presence: int

    @property
    def is_array(self) -> bool:
        return self.direction != _SCALAR

    @property
    def is_written(self) -> bool:
        return self.direction > _IN

    @property
    def is_single(self) -> bool:
        return self.rows == self.columns == self.items == NONE and self.fixed_rows <= 1

    @property
    def counts_items(self) -> bool:
        return bool(self.traits & _COUNTS_ITEMS)

    @property
    def follows_pointer_mode(self) -> bool:
        return bool(self.traits & _BY_POINTER_MODE)

    @property
    def element(self) -> Element | None:
        """Of floating-point numbers. Of others, a pack has only the size."""
        if self.content not in (_NUMBERS, _BFLOAT16):
            return None
        return Element(
            BFLOAT if self.content == _BFLOAT16 else COMPLEX if self.size > self.alignment else FLOAT, self.size
        )


class Family(NamedTuple):
    routine: str
    type: str
    is_users: bool
    arguments: list[Argument]

    @property
    def has_functions(self) -> bool:
        """A built-in family whose arrays have no declared sizes has only functions that are written by hand."""
        return self.is_users or not all(argument.is_single for argument in self.arguments)

    @property
    def forms(self) -> list[list[int]]:
        """The positions of each function's parameters: the plain one's, and the strided one's."""
        forms = [[at for at, x in enumerate(self.arguments) if x.forms & bit] for bit in (_PLAIN, _STRIDED_BATCHED)]
        return [form for form in forms if form]


def families_of(device: Device) -> list[Family]:
    """A user's family stands before a built-in one of the same name."""
    return [
        Family(routine, letter, is_users, [Argument(*fields) for fields in arguments])
        for routine, letter, is_users, arguments in _native.families(device.native)
    ]
