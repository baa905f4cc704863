"""The types of an array's elements."""

import struct
from typing import NamedTuple

# DLPack's codes.
SIGNED, UNSIGNED, FLOAT, BFLOAT, COMPLEX, BOOLEAN = 0, 1, 2, 4, 5, 6

_KIND_NAMES = {SIGNED: "int", UNSIGNED: "uint", FLOAT: "float", BFLOAT: "bfloat", COMPLEX: "complex"}


class Element(NamedTuple):
    code: int
    size: int

    @property
    def name(self) -> str:
        """As NumPy, PyTorch, CuPy and JAX have it."""
        return "bool" if self.code == BOOLEAN else f"{_KIND_NAMES.get(self.code, 'unknown')}{8 * self.size}"

    @property
    def is_complex(self) -> bool:
        return self.code == COMPLEX

    @property
    def is_whole(self) -> bool:
        return self.code in (SIGNED, UNSIGNED, BOOLEAN)

    @property
    def real(self) -> "Element":
        return Element(FLOAT, self.size // 2) if self.is_complex else self

    def pack(self, number: complex) -> bytes:
        """As a routine in this type takes its alpha. Those in 16 bits take a float."""
        parts = (number.real, number.imag) if self.is_complex else (number,)
        return struct.pack(("d" if self.real.size == 8 else "f") * len(parts), *parts)


BYTE, INT32, INT64 = Element(UNSIGNED, 1), Element(SIGNED, 4), Element(SIGNED, 8)
FLOAT32, FLOAT64 = Element(FLOAT, 4), Element(FLOAT, 8)
COMPLEX64, COMPLEX128 = Element(COMPLEX, 8), Element(COMPLEX, 16)
FLOAT16, BFLOAT16 = Element(FLOAT, 2), Element(BFLOAT, 2)

# hone's own names.
LETTERS = {FLOAT32: "s", FLOAT64: "d", COMPLEX64: "c", COMPLEX128: "z", FLOAT16: "h", BFLOAT16: "b"}
