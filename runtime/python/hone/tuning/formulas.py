"""Turns the strings and functions that Kernel Tuner takes into functions of a configuration."""

import ast
import inspect
import math
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

import numpy as np

Configuration = Mapping[str, Any]
Formula = Callable[[Configuration], Any]

_MODULES = {"math": math, "np": np, "numpy": np}


def of_expression(text: str, option: str) -> Formula:
    """A Python expression, which sees the configuration's entries as variables."""
    try:
        tree = ast.parse(text.strip(), f"<{option}>", "eval")
    except SyntaxError as error:
        raise ValueError(f"{option} has {text!r}, which is not a Python expression") from error
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    code = compile(tree, f"<{option}>", "eval")

    def evaluate(configuration: Configuration) -> Any:
        try:
            return eval(code, _MODULES | {name: configuration[name] for name in names if name in configuration})
        except NameError as error:
            raise ValueError(f"{option} has {text!r}, but {error}") from error

    return evaluate


def of(given: Any, option: str) -> Formula:
    """An expression, a function of the configuration, or a constant."""
    if isinstance(given, str):
        return of_expression(given, option)
    return given if callable(given) else lambda _: given


def _of_restriction(given: Any, names: Collection[str]) -> Formula:
    if isinstance(given, str):
        return of_expression(given, "restrictions")
    taken = list(inspect.signature(given).parameters.values()) if callable(given) else []
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in taken):
        return lambda configuration: given(**configuration)
    needed = [one.name for one in taken if one.name in names or one.default is one.empty]
    if needed and all(name in names for name in needed):
        return lambda configuration: given(**{name: configuration[name] for name in needed})
    if len(needed) == 1:
        return of(given, "restrictions")
    raise TypeError(
        f"restrictions has {given!r}; expected an expression, a function of one dictionary, "
        "or a function whose arguments are named after parameters"
    )


def of_restrictions(given: Any, names: Collection[str]) -> list[Formula]:
    """One restriction, several or None."""
    if given is None:
        return []
    several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return [_of_restriction(one, names) for one in several]
