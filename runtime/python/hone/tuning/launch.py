"""Works out a kernel's block, grid and shared memory by Kernel Tuner's rules."""

import math
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from . import formulas
from .formulas import Configuration, Formula
from .space import Space, Table, plain

AXES = "xyz"
_USUAL_BLOCK = (256, 1, 1)
_MOST_THREADS = 1024


@dataclass(frozen=True)
class Launch:
    """The tables go by axis."""

    block_names: list[str]
    block: list[Table]
    grid: list[Table]
    shared_bytes: Table | None
    problem_size: list[int] | None
    """None if it depends on the parameters."""


def _count(value: Any, option: str, least: int = 1) -> int:
    value = plain(value)
    if not isinstance(value, int | float) or not least <= value < math.inf:
        raise ValueError(f"{option} gives {value!r}; expected a number of at least {least}")
    return int(value)


def _block_names(given: Sequence[str] | None, space: Space) -> list[str]:
    usual = [f"block_size_{axis}" for axis in AXES]
    if given is None:
        in_any_case = {name.lower(): name for name in space.values}
        return [name if name in space.values else in_any_case.get(name, name) for name in usual]
    if isinstance(given, str) or len(given) > len(AXES) or not all(isinstance(name, str) for name in given):
        raise ValueError(f"block_size_names is {given!r}; expected a list of up to three names")
    for name in given:
        if name not in space.values:
            warnings.warn(f"block_size_names has {name!r}, which is not in tune_params", stacklevel=5)
    return [*given, *usual[len(given) :]]


def _extents(problem_size: Any) -> list[Formula]:
    """A formula for each axis that the problem has. A function has all three."""

    def listed(given: Any) -> list[Formula]:
        extents = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        if not 1 <= len(extents) <= len(AXES):
            raise ValueError(f"problem_size is {given!r}; expected one to three sizes")
        return [formulas.of(extent, "problem_size") for extent in extents]

    def along(axis: int) -> Formula:
        def extent(configuration: Configuration) -> Any:
            extents = listed(problem_size(configuration))
            return extents[axis](configuration) if axis < len(extents) else 1

        return extent

    return [along(axis) for axis in range(len(AXES))] if callable(problem_size) else listed(problem_size)


def _blocks(extent: Formula, divisors: Any, option: str) -> Formula:
    several = divisors if isinstance(divisors, Iterable) and not isinstance(divisors, str) else [divisors]
    factors = [formulas.of(divisor, option) for divisor in several]

    def blocks(configuration: Configuration) -> int:
        divisor = math.prod(_count(factor(configuration), option) for factor in factors)
        return -(-_count(extent(configuration), "problem_size") // divisor)

    return blocks


def _threads(name: str, usual: int) -> Formula:
    return lambda configuration: _count(configuration.get(name, usual), name)


def _shared_bytes(smem_args: Mapping[str, Any] | None, space: Space) -> Table | None:
    if not smem_args:
        return None
    if not isinstance(smem_args, Mapping) or set(smem_args) != {"size"}:
        raise ValueError(f"smem_args is {smem_args!r}; expected a dictionary with only 'size'")
    size = formulas.of(smem_args["size"], "smem_args")
    return space.tabulate(lambda configuration: _count(size(configuration), "smem_args", 0), "smem_args")


def read(
    space: Space,
    problem_size: Any,
    grid_divisors: Sequence[Any],
    block_size_names: Sequence[str] | None,
    smem_args: Mapping[str, Any] | None,
) -> Launch:
    """It also restricts the space to blocks that a GPU can have."""
    names = _block_names(block_size_names, space)
    threads = [_threads(name, usual) for name, usual in zip(names, _USUAL_BLOCK, strict=True)]
    space.restrict(lambda values: math.prod(along(values) for along in threads) <= _MOST_THREADS, "the block")
    extents = _extents(problem_size)
    sizes = [space.tabulate(extent, "problem_size") for extent in extents]
    extents += [lambda _: 1] * (len(AXES) - len(extents))
    grid = []
    for axis, extent, divisors, name in zip(AXES, extents, grid_divisors, names, strict=True):
        # Kernel Tuner divides by nothing where the block's size is no parameter, although x then has 256 threads.
        option, chosen = f"grid_div_{axis}", _threads(name, 1) if divisors is None else divisors
        grid.append(space.tabulate(_blocks(extent, chosen, option), option))
    is_fixed = all(not size.names and size.entries for size in sizes)
    return Launch(
        block_names=names,
        block=[space.tabulate(along, "the block") for along in threads],
        grid=grid,
        shared_bytes=_shared_bytes(smem_args, space),
        problem_size=[_count(size.at({}), "problem_size") for size in sizes] if is_fixed else None,
    )
