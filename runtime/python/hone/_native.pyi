"""The extension in native/. Addresses and streams are numbers, and the rest are capsules."""

from typing import Any, NewType

Device = NewType("Device", object)
Program = NewType("Program", object)

# A number, the bytes of a number that goes by pointer, or the position of an address with an offset from it.
Argument = int | bytes | tuple[int, int]

# The routine, its type and its arguments. Then its Role, whether its family is a user's,
# and whether the call is in device pointer mode.
Step = tuple[str, str, tuple[Argument, ...], int, bool, bool]

version: str

def open_device(
    name: str | None, mapping: object, linked: int, size: int, directory: bytes, pack: bytes = ..., /
) -> tuple[Device, str]:
    """With the device's own name. `linked` is the address of a library's directory of packs in `mapping`, or 0."""

def families(device: Device, /) -> list[tuple[str, str, bool, list[tuple[Any, ...]]]]:
    """Each one's routine and type, whether it is a user's, and its arguments."""

def allocate(device: Device, size: int, /) -> tuple[object, int]:
    """An owner that frees the memory, and its address."""

def transfer(device: Device, stream: int, is_upload: bool, to: int, source: int, size: int, /) -> None: ...
def synchronize(device: Device, stream: int, /) -> None: ...
def prepare(
    device: Device | None, name: str, steps: tuple[Step, ...], scratch: int, checked: tuple[int, int, int], /
) -> tuple[Program, int, int]:
    """With an Outcome, and the bytes that the caller must supply at the first address.

    The steps use `scratch` bytes there. `checked` has the address, offset and count of statuses that must be 0.
    """

def sized_arguments(program: Program, /) -> bytes:
    """Those of the first step as 64-bit numbers, with the extents that follow from them."""

def run(program: Program, stream: int, /, *addresses: int) -> int:
    """The position of the first checked status that is not 0, or -1. Only a check waits for the stream."""

def keeps_books() -> bool:
    """Whether anyone reads what the next three record."""

def trace(program: Program, /) -> None: ...
def count(position: int, name: str, outcome: int, program: Program | None, /) -> None:
    """Also traces the program."""

def note_trouble(text: str, /) -> None: ...
def read_capsule(capsule: object, /) -> tuple[int, tuple[int, int, int], tuple[int, ...], tuple[int, ...] | None, bool]:
    """The address, type, shape and strides, and whether a write would be forbidden or lost."""

def make_capsule(
    owner: object,
    address: int,
    place: tuple[int, int],
    code: tuple[int, int, int],
    shape: tuple[int, ...],
    is_versioned: bool,
    /,
) -> object:
    """Of an array in C's order."""
