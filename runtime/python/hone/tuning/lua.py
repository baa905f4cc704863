"""Writes Python's values as Lua. Text always becomes a string literal, so none of it can run."""

import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

_WIDTH = 100
_KEYWORDS = re.compile(
    "and|break|do|else|elseif|end|false|for|function|goto|if|in|local|nil|not|or|repeat|return|then|true|until|while"
)


@dataclass(frozen=True)
class Code:
    """Lua that is written as it is."""

    text: str


def _string(text: str) -> str:
    plain = (chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03d}" for byte in os.fsencode(text))
    return f'"{"".join(plain)}"'


def _number(value: float) -> str:
    if isinstance(value, int) or math.isfinite(value):
        return repr(value)
    return "(0 / 0)" if math.isnan(value) else "math.huge" if value > 0 else "-math.huge"


def _key(key: Any) -> str:
    is_name = isinstance(key, str) and key.isascii() and key.isidentifier() and not _KEYWORDS.fullmatch(key)
    return key if is_name else f"[{literal(key)}]"


def literal(value: Any, indent: str = "") -> str:
    """A dictionary's entries that are None are left out."""
    if isinstance(value, Code):
        return value.text.replace("\n", "\n" + indent)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float):
        return _number(value)
    if isinstance(value, str):
        return _string(value)
    inner = indent + "    "
    if isinstance(value, Mapping):
        items = [f"{_key(key)} = {literal(item, inner)}" for key, item in value.items() if item is not None]
    else:
        items = [literal(item, inner) for item in value]
    line = ", ".join(items)
    if len(indent) + len(line) <= _WIDTH and "\n" not in line:
        return f"{{ {line} }}" if items else "{}"
    return "{\n" + "".join(f"{inner}{item},\n" for item in items) + indent + "}"
