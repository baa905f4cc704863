"""Calls any family of a shipped library, with the parameters of its C function."""

import operator
import os
import struct
from typing import Any

from . import _native
from ._arrays import Borrowed, common_kind, is_array, kind_of
from ._elements import LETTERS
from ._families import NONE, Argument, Family, families_of
from ._library import Device, Library, library_at
from ._recipes import NO_CHECK, Role
from ._staging import Stage, span_of


def _bind(family: Family, positional: tuple[Any, ...], named: dict[str, Any]) -> dict[int, Any]:
    """The values by their positions among the family's arguments."""
    for form in family.forms:
        names = [family.arguments[position].name for position in form]
        if len(positional) + len(named) == len(form) and set(names[len(positional) :]) == set(named):
            return dict(zip(form, (*positional, *(named[name] for name in names[len(positional) :])), strict=True))
    expected = " or ".join(f"({', '.join(family.arguments[at].name for at in form)})" for form in family.forms)
    raise TypeError(f"{family.routine} takes {expected}")


def _holds(argument: Argument, array: Borrowed) -> bool:
    element = array.layout.element
    return element == argument.element if argument.element else element.size == argument.size


def _option(argument: Argument, value: Any) -> int:
    """By its value, its name in C, or a word of that name such as "lower"."""
    for name, number in argument.options if isinstance(value, str) else ():
        if value == name or name.lower() == "hone_" + value.lower():
            return number
    matches = [number for name, number in argument.options if name.lower().endswith(f"_{value}".lower())]
    if isinstance(value, str) and len(matches) != 1:
        raise ValueError(f"{argument.name} is {value!r}; expected {' or '.join(name for name, _ in argument.options)}")
    return matches[0] if isinstance(value, str) else operator.index(value)


def _number(argument: Argument, value: Any) -> int:
    """In the first bytes of a 64-bit slot."""
    try:
        if argument.options:
            return _option(argument, value)
        if argument.element:
            return int.from_bytes(argument.element.pack(value).ljust(8, b"\0"), "little", signed=True)
        number = operator.index(value)
    except (TypeError, struct.error) as error:
        raise TypeError(f"{argument.name} must be a {'' if argument.element else 'whole '}number: {error}") from None
    if not -(1 << 31) <= number < 1 << 32 if argument.size == 4 else not -(1 << 63) <= number < 1 << 63:
        raise ValueError(f"{argument.name} is {number}, which does not fit into {8 * argument.size} bits")
    return number


def _reach(argument: Argument, sized: tuple[int, ...]) -> int:
    """The bytes from an array's start to the end of the last element that the call may touch."""

    def extent(position: int, otherwise: int) -> int:
        return otherwise if position == NONE else sized[position]

    rows, columns = extent(argument.rows, argument.fixed_rows or 1), extent(argument.columns, 1)
    leading, items = abs(extent(argument.leading, rows)), extent(argument.items, 1)
    stride = extent(argument.stride, leading * columns)
    if min(rows, columns, items) <= 0:
        return 0
    if stride < 0 and items > 1:
        raise ValueError(f"the stride of {argument.name} is {stride}, which would reach outside the array")
    return ((items - 1) * stride + (columns - 1) * leading + rows) * argument.size


def _check_array(argument: Argument, array: Borrowed, reach: int) -> None:
    size = span_of(array.layout)[1]
    if not array.layout.is_without_gaps:
        raise ValueError(f"{argument.name} must be contiguous: hone sees only its memory, not its strides")
    if reach > size:
        raise ValueError(f"at these sizes {argument.name} must have {reach} bytes, but it has {size}")
    if argument.is_written and array.is_read_only:
        raise ValueError(f"{argument.name} is written, but the array is read-only")


class Routine:
    """It takes the C function's parameters after the handle, plain or strided. The arrays decide the type."""

    def __init__(self, library: Library, families: list[Family]) -> None:
        self._library, self._families = library, families
        self.__name__ = families[0].routine

    def __repr__(self) -> str:
        family = self._families[0]
        return f"<hone routine {self.__name__}({', '.join(family.arguments[at].name for at in family.forms[0])})>"

    def _family_for(self, arrays: dict[int, Borrowed]) -> Family:
        wrong = [
            [position for position, array in arrays.items() if not _holds(family.arguments[position], array)]
            for family in self._families
        ]
        # Of an array that no check scans, a pack has only the elements' size, which two types may share.
        letters = {LETTERS.get(array.layout.element) for array in arrays.values()}
        pairs = zip(wrong, self._families, strict=True)
        misfits, family = min(pairs, key=lambda pair: (len(pair[0]), pair[1].type not in letters))
        for position in misfits:
            argument = family.arguments[position]
            expected = argument.element.name if argument.element else f"elements of {argument.size} bytes"
            raise TypeError(
                f"{self.__name__} in the type {family.type} takes {expected} for {argument.name}, not "
                f"{arrays[position].layout.element.name}; its types are {', '.join(x.type for x in self._families)}"
            )
        return family

    def _step(self, family: Family, values: dict[int, Any], arrays: dict[int, Borrowed]) -> "_native.Step":
        slots: list[_native.Argument] = [int(argument.counts_items) for argument in family.arguments]
        for position, value in values.items():
            argument = family.arguments[position]
            if position in arrays:
                slots[position] = (1 + list(arrays).index(position), 0)
            elif not argument.is_array:
                slots[position] = _number(argument, value)
            elif argument.follows_pointer_mode and argument.element and not argument.is_written and argument.is_single:
                slots[position] = argument.element.pack(value)
            elif value is not None:
                raise TypeError(f"{argument.name} must be an array that has DLPack, not {type(value).__name__}")
        on_device = {position in arrays for position in values if family.arguments[position].follows_pointer_mode}
        if len(on_device) > 1:
            names = [argument.name for argument in family.arguments if argument.follows_pointer_mode]
            raise TypeError(f"{' and '.join(names)} must all be arrays, or all be numbers")
        return family.routine, family.type, tuple(slots), Role.IS_TRACED, family.is_users, True in on_device

    def __call__(self, *positional: Any, **named: Any) -> None:
        values, declared = _bind(self._families[0], positional, named), self._families[0].arguments
        kinds = {at: kind_of(value) for at, value in values.items() if declared[at].is_array and is_array(value)}
        kind = common_kind(list(kinds.values()) or [kind_of(None)])
        stream = kind.stream()
        arrays = {position: own.borrow(values[position], stream) for position, own in kinds.items()}
        family, device = self._family_for(arrays), self._library.device(kind.device_name)
        name = f"hone_{family.type}{family.routine}"
        steps = (self._step(family, values, arrays),)
        program, _, workspace_bytes = _native.prepare(device.native, name, steps, 0, NO_CHECK)
        sized = tuple(memoryview(_native.sized_arguments(program)).cast("q"))
        for position, array in arrays.items():
            _check_array(family.arguments[position], array, _reach(family.arguments[position], sized))
        stage = Stage(device, kind)
        addresses = [
            stage.twin(array.address, array.layout, is_read=True, is_written=family.arguments[position].is_written)
            for position, array in arrays.items()
        ]
        _native.run(program, stream, stage.scratch(workspace_bytes), *addresses)
        _native.trace(program)
        stage.finish(list(kinds.values()), stream)


class ShippedLibrary:
    """Has a Routine for each family, by its name."""

    def __init__(self, library: Library, device: Device) -> None:
        families: dict[str, list[Family]] = {}
        for family in families_of(device):
            types = families.setdefault(family.routine, [])
            if family.has_functions and (not types or types[0].is_users == family.is_users):
                types.append(family)
        self._path = library.path
        self._routines = {name: Routine(library, types) for name, types in families.items() if types}

    def __dir__(self) -> list[str]:
        return sorted(self._routines)

    def __getattr__(self, name: str) -> Routine:
        if name.startswith("__") or name not in self._routines:
            raise AttributeError(f"{self._path} has no routine {name}; it has {', '.join(dir(self))}")
        return self._routines[name]


def load(path: str | os.PathLike[str]) -> ShippedLibrary:
    """Opens what `hone ship` wrote: a tree, its libhone.so, a pack or a folder of packs."""
    library = library_at(path)
    return ShippedLibrary(library, library.device(None))
