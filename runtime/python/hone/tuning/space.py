"""The configurations of a kernel, and tables of the Python functions of them, which a family cannot call."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .formulas import Configuration, Formula

Setting = bool | int | float | str

# Python takes some seconds for this many, and a family has the memory for them.
MOST_ENTRIES = 1_000_000


class _Watched(Mapping[str, Any]):
    """A configuration that notes which of its values are read."""

    def __init__(self, entries: Configuration) -> None:
        self.entries = entries
        self.read: set[str] = set()

    def __getitem__(self, name: str) -> Any:
        value = self.entries[name]
        self.read.add(name)
        return value

    def __contains__(self, name: object) -> bool:
        return name in self.entries

    def __iter__(self) -> Iterator[str]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def copy(self) -> dict[str, Any]:
        return dict(self)


@dataclass(frozen=True)
class Table:
    """A function's results by the values of the parameters that it depends on. None is left out."""

    names: tuple[str, ...]
    entries: dict[tuple[Any, ...], Any]

    def at(self, configuration: Configuration) -> Any:
        return self.entries.get(tuple(configuration[name] for name in self.names))


def plain(value: Any) -> Any:
    """Python's number for one of NumPy's."""
    return value.item() if isinstance(value, np.generic) else value


def _values_of(name: str, given: Any) -> list[Any]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise TypeError(f"tune_params[{name!r}] is {given!r}; expected a list of values")
    values = list(dict.fromkeys(plain(value) for value in given))
    if not values:
        raise ValueError(f"tune_params[{name!r}] has no values")
    return values


def _settings_of(name: str, values: list[Any]) -> dict[Any, Setting]:
    """A family's parameter has values of one kind, so a mixture becomes text."""
    kinds = {type(value) for value in values}
    if kinds == {bool} or (kinds <= {int, float} and all(map(math.isfinite, values))):
        return {value: value for value in values}
    texts: dict[Any, Setting] = {value: str(int(value) if type(value) is bool else value) for value in values}
    if len(set(texts.values())) < len(values):
        raise ValueError(f"tune_params[{name!r}] has values that are the same in C: {values!r}")
    return texts


class Space:
    """The parameters' values, and the restrictions on their combinations."""

    def __init__(self, tune_params: Mapping[str, Any]) -> None:
        if not isinstance(tune_params, Mapping):
            raise TypeError("tune_params must be a dictionary with a list of values for each parameter")
        self.values = {name: _values_of(name, given) for name, given in tune_params.items()}
        self.settings = {name: _settings_of(name, values) for name, values in self.values.items()}
        self.restrictions: list[Table] = []

    def restrict(self, restriction: Formula, option: str) -> None:
        self.restrictions.append(self.tabulate(lambda configuration: bool(restriction(configuration)) or None, option))

    def allows(self, configuration: Configuration) -> bool:
        return all(table.at(configuration) for table in self.restrictions)

    def tabulate(self, formula: Formula, option: str) -> Table:
        """Runs a formula on every combination of the parameters that it turns out to read.

        That keeps the tables of a space of millions small. The formula may fail where the restrictions do not hold.
        """
        first, read = {name: values[0] for name, values in self.values.items()}, set[str]()
        while True:
            names = tuple(name for name in self.values if name in read)
            count = math.prod(len(self.values[name]) for name in names)
            if count > MOST_ENTRIES:
                raise ValueError(
                    f"{option} depends on {count:,} combinations of {', '.join(names)}; the most is {MOST_ENTRIES:,}. "
                    "Give fewer values, or several restrictions that each read fewer parameters"
                )
            entries = {}
            for key in itertools.product(*(self.values[name] for name in names)):
                watched = _Watched(first | dict(zip(names, key, strict=True)))
                result = self._attempt(formula, watched)
                if not watched.read <= read:
                    read |= watched.read
                    break
                if result is not None:
                    entries[key] = result
            else:
                return Table(names, entries)

    def _attempt(self, formula: Formula, configuration: Configuration) -> Any:
        try:
            return formula(configuration)
        except Exception:
            if self.allows(configuration):
                raise
            return None

    def configurations(self, backwards: bool = False) -> Iterator[dict[str, Any]]:
        """Those that are allowed, with the last parameter varying fastest."""
        names = list(self.values)
        due = [[table for table in self.restrictions if table.names[-1:] == (name,)] for name in names]

        def extend(start: dict[str, Any]) -> Iterator[dict[str, Any]]:
            depth = len(start)
            if depth == len(names):
                yield start
                return
            for value in self.values[names[depth]][:: -1 if backwards else 1]:
                longer = {**start, names[depth]: value}
                if all(table.at(longer) for table in due[depth]):
                    yield from extend(longer)

        if all(table.entries for table in self.restrictions):
            yield from extend({})

    def configuration_of(self, settings: Mapping[str, Setting]) -> dict[str, Any]:
        """The user's values for those of a variant."""
        return {
            name: next(value for value, setting in own.items() if setting == settings[name])
            for name, own in self.settings.items()
        }
