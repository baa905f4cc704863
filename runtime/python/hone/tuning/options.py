"""Turns the options that steer a run into those of the `hone` program, and names those that it lacks."""

import itertools
import math
import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from . import commands
from .kernel import Kernel
from .space import Space

# As in generator/combinations.lua: of more, hone searches a sample, which it finds among so many that it examines.
_MOST_CANDIDATES, _MOST_EXAMINED = 5000, 100_000

_USUAL_TIMEOUT_SECONDS = 10

# The gate copies and compares the arrays within the time that a launch is given, at no less than this.
_BYTES_PER_SECOND = 20e6

_LACKING = {
    "platform": "it tunes CUDA and HIP kernels",
    "texmem_args": "it binds no textures",
    "compiler": "it finds the device's compiler itself",
    "observers": "it measures only times",
    "objectives": "it takes one objective",
    "simulation_mode": "`hone import` reads a cache file, and `hone best` shows its fastest",
}

_IDLE = {
    "log": "every result is in the database",
    "parallel": "it compiles on all cores, and times on one device",
    "seed": "its search chooses its own seed",
}


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=4)


def refuse(**given: Any) -> None:
    """For options that could change a result."""
    causes = [f"{name} ({_LACKING[name]})" for name, value in given.items() if value]
    if causes:
        raise NotImplementedError(f"hone lacks the option{'s' if causes[1:] else ''} {', '.join(causes)}")


def ignore(**given: Any) -> None:
    """For options that cannot."""
    for name, value in given.items():
        if value is not None and value is not False:
            _warn(f"hone does not use {name}: {_IDLE[name]}")


def device_words(kernel: Kernel, device: int | str, timeout: float | None, max_memory: int | str | None) -> list[Any]:
    """What every command that runs the kernel takes."""
    usual = _USUAL_TIMEOUT_SECONDS + sum(array.words.nbytes for array in kernel.operands) // _BYTES_PER_SECOND
    words = [*commands.device_words(device), f"--timeout={usual if timeout is None else timeout}s"]
    return words + ([] if max_memory is None else [f"--max-memory={max_memory}"])


def database(given: str | os.PathLike[str] | None, cache: str | os.PathLike[str] | None) -> Path:
    """A cache's place is taken by a database beside it."""
    if not cache:
        return Path(given or "hone.db")
    path = Path(given or os.fspath(cache).removesuffix(".json") + ".db")
    _warn(f"hone neither reads nor writes the cache file {os.fspath(cache)}; it keeps its results in {path}")
    return path


def search_words(
    space: Space, strategy: Any, strategy_options: Mapping[str, Any] | None, budget: float | str | None
) -> list[Any]:
    """Without a strategy every configuration is tried, as in Kernel Tuner."""
    if not isinstance(strategy, str | None):
        raise NotImplementedError("hone cannot use a custom strategy: it has only its Bayesian search")
    is_exhaustive, others = strategy in (None, "brute_force"), dict(strategy_options or {})
    evaluations, time_limit = others.pop("max_fevals", None), others.pop("time_limit", None)
    if budget is not None and time_limit is not None:
        raise ValueError("give budget or the time_limit of strategy_options, not both")
    if not is_exhaustive and strategy != "bayes_opt":
        _warn(f"hone does not use strategy={strategy!r}: it has only its Bayesian search")
    if others:
        _warn(f"hone does not use {', '.join(others)} of strategy_options")
    if is_exhaustive and evaluations is None:
        evaluations = _MOST_CANDIDATES
        combinations = math.prod(len(values) for values in space.values.values())
        beyond = itertools.islice(space.configurations(), _MOST_CANDIDATES, None)
        if combinations > _MOST_EXAMINED or next(beyond, None):
            _warn(
                f"of {combinations:,} combinations, hone tries a sample of up to {_MOST_CANDIDATES:,} that are allowed"
            )
    budget = time_limit if budget is None else budget
    words: list[Any] = [] if evaluations is None else [f"--evaluations={evaluations}"]
    return words + ([] if budget is None else [f"--budget={budget}{'' if isinstance(budget, str) else 's'}"])
