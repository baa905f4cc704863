"""Writes a kernel as a family, with its source and its data, into a folder."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arguments import Array, Scalar
from .formulas import Configuration
from .kernel import Kernel
from .launch import AXES
from .lua import Code, literal
from .space import Space, Table

_HEADING = "-- hone.tune_kernel wrote this, and replaces it at its next call with this folder.\n"

_LOOK_UP = """
-- tables.lua has what Python's functions gave, by the parameters that each of them reads.
local tables = import("tables.lua")

local function look_up(entry, p)
    local found = entry.values
    for _, name in ipairs(entry.by) do
        found = found and found[p[name]]
    end
    return found
end
"""

_ALLOWS = """function(p, element, target)
    for _, restriction in ipairs(tables.restrictions) do
        if not look_up(restriction, p) then
            return false
        end
    end
    return look_up(tables.shared_bytes, p) <= target.most_shared_bytes
end"""

_DEFINES = """function(p)
    local macros = {}
    for name, macro in pairs(tables.macros) do
        macros[name] = look_up(macro, p)
    end
    return macros
end"""

# A kernel that was written for Kernel Tuner may read any array as float4.
_ALIGNMENT = 16


@dataclass(frozen=True)
class Judging:
    """How the gate is to treat a kernel's results. Arrays go by their names."""

    outputs: Collection[str]
    answers: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    tolerance: float | None = None
    is_unordered: bool = False
    reads_unwritten_shared: bool = False
    judge: str | None = None
    """C that takes the place of the examples."""


def _entry(table: Table | str | int, space: Space) -> dict[str, Any]:
    """Its values are nested by parameter."""
    if not isinstance(table, Table):
        return {"by": [], "values": table}
    root: dict[Any, Any] = {"by": table.names}
    for values, result in table.entries.items():
        *path, last = ["values", *(space.settings[name][v] for name, v in zip(table.names, values, strict=True))]
        node = root
        for key in path:
            node = node.setdefault(key, {})
        node[last] = result
    return root


def _tables(kernel: Kernel) -> dict[str, Any]:
    space, launch = kernel.space, kernel.launch
    return {
        "restrictions": [_entry(table, space) for table in space.restrictions],
        "block": [_entry(table, space) for table in launch.block],
        "grid": [_entry(table, space) for table in launch.grid],
        "shared_bytes": _entry(launch.shared_bytes or 0, space),
        "macros": {name: _entry(value, space) for name, value in kernel.source.macros.items()},
    }


def _by_axis(name: str) -> Code:
    axes = ", ".join(f"look_up(tables.{name}[{axis}], p)" for axis in (1, 2, 3))
    return Code(f"function(p)\n    return {axes}\nend")


def _is_number(argument: Array | Scalar) -> bool:
    """Whether the shipped function takes this scalar. A whole one is most often a size, which must stay as it is."""
    is_real = isinstance(argument, Scalar) and argument.type in ("float", "double") and len(argument.parts) == 1
    return is_real and bool(np.isfinite(argument.given))


def _taken(argument: Array | Scalar) -> Any:
    if isinstance(argument, Array):
        return argument.name if argument.words.size else "NULL"
    if _is_number(argument):
        return argument.name
    parts = [{"value": part, "type": argument.type} for part in argument.parts]
    return parts[0] if len(parts) == 1 else {1: parts[0], 2: parts[1], "align": argument.given.nbytes}


def _arguments(kernel: Kernel, outputs: Collection[str]) -> list[dict[str, Any]]:
    sizes = kernel.launch.problem_size or [kernel.arrays[0].words.size]
    found = [{"name": f"size_{axis}", "fixed": size} for axis, size in zip(AXES, sizes, strict=False)]
    for argument in [*kernel.arguments, *kernel.constants.values()]:
        declared: dict[str, Any] = {"name": argument.name, "type": argument.type}
        if isinstance(argument, Array) and argument.words.size:
            direction = "inout" if argument.name in outputs else "in"
            found.append(declared | {"direction": direction, "rows": argument.words.size, "alignment": _ALIGNMENT})
        elif isinstance(argument, Scalar) and _is_number(argument):
            found.append(declared | {"value": argument.parts[0], "values": argument.parts})
    return found


def _algorithm(kernel: Kernel) -> dict[str, Any]:
    source = kernel.source
    return {
        "name": "kt",
        "source": source.main,
        "kernel": source.kernel,
        "includes": [str(path) for path in dict.fromkeys(source.directories)] or None,
        "flags": source.flags or None,
        "parameters": [{"name": name, "values": own.values()} for name, own in kernel.space.settings.items()] or None,
        "takes": [_taken(argument) for argument in kernel.arguments],
        "constants": {symbol: array.name for symbol, array in kernel.constants.items()} or None,
        "allows": Code(_ALLOWS),
        "defines": Code(_DEFINES),
        "block": _by_axis("block"),
        "grid": _by_axis("grid"),
        "shared_bytes": kernel.launch.shared_bytes and Code("function(p) return look_up(tables.shared_bytes, p) end"),
    }


def _write_example(folder: Path, kernel: Kernel, judging: Judging) -> dict[str, dict[str, str]]:
    example: dict[str, dict[str, str]] = {"inputs": {}, "outputs": {}}
    for array in kernel.operands:
        for key, words in (("inputs", array.words), ("outputs", judging.answers.get(array.name))):
            if words is not None:
                example[key][array.name] = f"{key}/{array.name}.npy"
                (folder / key).mkdir(exist_ok=True)
                np.save(folder / example[key][array.name], array.numbers_of(words))
    return example


def write(folder: Path, routine: str, kernel: Kernel, baseline: Configuration, judging: Judging) -> Path:
    """Gives the family's file."""
    for name, text in kernel.source.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text)
    arguments = _arguments(kernel, judging.outputs)
    shape = {size["name"]: size["fixed"] for size in arguments if "fixed" in size}
    skips = ["values", "nonfinite", "large"] + (["unwritten_shared"] if judging.reads_unwritten_shared else [])
    family: dict[str, Any] = {
        "routine": routine,
        "arguments": arguments,
        "algorithms": [_algorithm(kernel)],
        "baseline": {name: settings[baseline[name]] for name, settings in kernel.space.settings.items()},
        "shapes": [shape],
        "tolerance": judging.tolerance,
        "unordered": judging.is_unordered or None,
    }
    if judging.judge:
        (folder / "judge.c").write_text(judging.judge)
        family |= {"judge": "judge.c", "skips": skips}
    else:
        example = {"shape": shape} | _write_example(folder, kernel, judging)
        family |= {"examples": [example], "skips": [*skips, "random"]}
    (folder / "tables.lua").write_text(f"{_HEADING}return {literal(_tables(kernel))}\n")
    path = folder / "family.lua"
    path.write_text(f"{_HEADING}{_LOOK_UP}\nreturn {literal(family)}\n")
    return path


def claim(folder: Path) -> None:
    """Makes a folder for a family, but not one in which that could overwrite the user's own files."""
    folder.mkdir(parents=True, exist_ok=True)
    earlier = folder / "family.lua"
    if any(folder.iterdir()) and not (earlier.is_file() and earlier.read_bytes().startswith(_HEADING.encode())):
        raise FileExistsError(f"folder={str(folder)!r} has files that tune_kernel did not write; name an empty one")
