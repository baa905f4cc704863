"""Gathers a kernel's text, and the macros that Kernel Tuner would give it."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .compiler_options import CompilerOptions
from .formulas import Configuration, Formula
from .launch import AXES, Launch
from .space import Space, Table, plain

_SUFFIXES = {"CUDA": ".cu", "CUPY": ".cu", "NVCUDA": ".cu", "PYCUDA": ".cu", "HIP": ".hip"}
_WORD = re.compile(r"\w+")
_MOST_GENERATED = 20_000


@dataclass
class Source:
    """`main` is among the `files`, which go by their paths in the family's folder."""

    kernel: str
    main: str
    directories: list[Path]
    flags: list[str]
    files: dict[str, bytes] = field(default_factory=dict)
    macros: dict[str, Table | str | int] = field(default_factory=dict)

    def mentions(self, pattern: bytes) -> bool:
        return any(re.search(pattern, text) for text in self.files.values())


def _as_path(given: Any) -> Path | None:
    """Code has brackets or several lines, so a string with neither can only be a file's name."""
    if isinstance(given, str) and re.search(r"[({\n]", given) and not os.path.isfile(given):
        return None
    if not isinstance(given, str | os.PathLike):
        raise TypeError(f"kernel_source has {given!r}; expected code, a file's name, or a function that gives code")
    if not os.path.isfile(given):
        raise FileNotFoundError(f"kernel_source names {os.fspath(given)!r}, but there is no such file")
    return Path(given).absolute()


def _suffix(lang: str | None, path: Path | None) -> str:
    if lang is None:
        return ".hip" if path and path.suffix == ".hip" else ".cu"
    if str(lang).upper() not in _SUFFIXES:
        raise NotImplementedError(f"hone lacks lang={lang!r}: it tunes CUDA and HIP kernels")
    return _SUFFIXES[lang.upper()]


def _generate(source: Source, generator: Callable[[Any], Any], space: Space, suffix: str) -> bytes:
    """Keeps a file for each text, and gives a source that includes the configuration's."""
    names: dict[str, str] = {}

    def name_of(configuration: Configuration) -> str | None:
        if not space.allows(configuration):
            return None
        text = generator(configuration)
        if not isinstance(text, str):
            raise TypeError(f"the function in kernel_source gives {type(text).__name__}; expected code as a string")
        # Kernel Tuner takes a factor of 0 to mean no pragma. hone sees to that only in files that it can follow.
        for name in configuration:
            if "loop_unroll_factor" in name and configuration[name] == 0:
                text = re.sub(rf"#pragma[ \t]+unroll[ \t]+{re.escape(name)}\b", "", text)
        if text not in names:
            if len(names) == _MOST_GENERATED:
                raise ValueError(f"the function in kernel_source gives more than {_MOST_GENERATED:,} different texts")
            names[text] = f"generated/{len(names)}{suffix}"
            source.files[names[text]] = text.encode()
        return f'"{names[text]}"'

    source.macros["HONE_GENERATED"] = space.tabulate(name_of, "kernel_source")
    return b"#include HONE_GENERATED\n"


def _macro(given: Any) -> Formula:
    """In a string, a parameter's name stands for its value."""

    def text_of(value: Any) -> str:
        return str(int(value) if isinstance(value, bool) else value).replace("\n", " ")

    def macro(configuration: Configuration) -> str:
        if isinstance(given, str):
            return text_of(_WORD.sub(lambda word: text_of(configuration.get(word[0], word[0])), given))
        return text_of(plain(given(configuration) if callable(given) else given))

    return macro


def _replace_macros(source: Source, defines: Mapping[str, Any], space: Space) -> None:
    """With `defines`, Kernel Tuner makes no macros of the parameters. A family does, so a file in front undoes that."""
    if not isinstance(defines, Mapping):
        raise TypeError(f"defines is {defines!r}; expected a dictionary of macros")
    given = dict(defines)
    hidden = [name for name in space.values if name not in given]
    given |= {f"HONE_VALUE_{name}": name for name in _WORD.findall(source.kernel) if name in hidden}
    source.kernel = _WORD.sub(lambda word: f"HONE_VALUE_{word[0]}" if word[0] in hidden else word[0], source.kernel)
    for name, value in given.items():
        # A family makes a constant of this, which a macro of the same name would only hide.
        if not (name in space.values and "loop_unroll_factor" in name and value == name):
            source.macros[name] = space.tabulate(_macro(value), f"defines[{name!r}]")
    if hidden:
        text = "".join(f"#undef {name}\n" for name in hidden) + f'#include "{source.main}"\n'
        source.main = "hone_" + source.main
        source.files[source.main] = text.encode()


def read(
    kernel_name: str,
    kernel_source: Any,
    lang: str | None,
    defines: Mapping[str, Any] | None,
    options: CompilerOptions,
    space: Space,
    launch: Launch,
) -> Source:
    """Of a list of sources, the first has the kernel and includes the others."""
    if not isinstance(kernel_name, str):
        raise TypeError(f"kernel_name is {kernel_name!r}; expected a string")
    first, *others = (kernel_source or [None]) if isinstance(kernel_source, list | tuple) else [kernel_source]
    path = None if callable(first) else _as_path(first)
    suffix = _suffix(lang, path)
    stem = re.sub(r"[^\w-]", "_", path.stem, flags=re.ASCII) if path else "kernel"
    source = Source(kernel_name.strip(), stem + suffix, [path.parent] if path else [], options.flags)
    if callable(first):
        source.files[source.main] = _generate(source, first, space, suffix)
    else:
        source.files[source.main] = path.read_bytes() if path else first.encode()
    for other in others:
        beside = _as_path(other)
        if not beside:
            raise ValueError("after the first, the entries of kernel_source must be files' names")
        source.directories.append(beside.parent)
    source.directories += options.directories + ([Path.cwd()] if source.mentions(rb'#\s*include\s*"') else [])
    if defines is None:
        source.macros["kernel_tuner"] = 1
        source.macros |= {f"grid_size_{axis}": blocks for axis, blocks in zip(AXES, launch.grid, strict=True)}
        source.macros |= dict(zip(launch.block_names, launch.block, strict=True))
        source.macros = {name: value for name, value in source.macros.items() if name not in space.values}
    else:
        _replace_macros(source, defines, space)
    source.macros |= options.macros
    return source
