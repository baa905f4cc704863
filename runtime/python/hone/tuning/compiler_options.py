"""Sorts a compiler's options into a family's macros, directories and flags."""

import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

# These may have their value in the next word.
_TAKE_VALUES = ("-D", "-I", "-arch", "-code", "-gencode", "-maxrregcount", "--maxrregcount", "-std", "--std", "-Xptxas")

# hone compiles for the device itself, and the others only change what the compiler prints or records.
_IDLE = re.compile(
    r"--?(arch|code|gencode|gpu-architecture|gpu-code|generate-code|offload-arch)=.*"
    r"|-lineinfo|--generate-line-info|-w|-W[a-z][\w=-]*|(-Xptxas|--ptxas-options)=(-v|--verbose)"
)


@dataclass
class CompilerOptions:
    macros: dict[str, str] = field(default_factory=dict)
    directories: list[Path] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    """The family's reader refuses by name those that it does not allow."""


def _joined(options: Sequence[str]) -> Iterator[str]:
    words = iter(options)
    for word in words:
        name, _, value = word.strip().partition(" ")
        if name in _TAKE_VALUES:
            yield name + ("" if name in ("-D", "-I") else "=") + (value.strip() or next(words, ""))
        else:
            yield word.strip()


def read(options: Sequence[str] | None) -> CompilerOptions:
    if isinstance(options, str) or not all(isinstance(option, str) for option in options or ()):
        raise TypeError(f"compiler_options is {options!r}; expected a list of strings")
    found = CompilerOptions()
    for option in _joined(options or ()):
        if option.startswith("-D"):
            name, equals, value = option[2:].partition("=")
            found.macros[name] = value if equals else "1"
        elif option.startswith("-I"):
            # A compiler passes over a directory that is missing.
            found.directories += [path for path in [Path(option[2:]).absolute()] if path.is_dir()]
        elif standard := re.fullmatch(r"--?std=c\+\+(\w\w)", option):
            # hone's own part of a source needs C++17, which has what those before it have.
            found.flags += [f"-std=c++{standard[1]}"] if standard[1].startswith("2") else []
        elif _IDLE.fullmatch(option):
            warnings.warn(f"hone does not use {option} of compiler_options", stacklevel=5)
        else:
            found.flags.append(option)
    return found
