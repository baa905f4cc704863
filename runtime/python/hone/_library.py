"""Finds a shipped library, and opens devices with its kernels."""

import ctypes
import mmap
import os
import threading
from pathlib import Path
from typing import NamedTuple

from . import _native

# runtime/linked_packs.h has the layout of what starts with the first, at a page's boundary.
_LINKED_MAGIC, _PACK_MAGIC, _PAGE = b"HONE_LINKED_PACK", b"HONEPACK", 4096


class Device(NamedTuple):
    native: "_native.Device"
    name: str


class Library:
    """The kernels of a shipped tree, a library, a pack or a folder of packs. They stay mapped until exit."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._devices: dict[str | None, Device] = {}
        self._lock = threading.Lock()
        self._linked: tuple[mmap.mmap | None, int, int] = (None, 0, 0)
        self._pack: tuple[bytes, ...] = ()
        if path.is_dir() or _start_of(path) == _PACK_MAGIC:
            self._pack = (os.fsencode(path),)
        else:
            self._map_linked_packs()

    def _map_linked_packs(self) -> None:
        if _start_of(self.path).startswith(b"\x7fELF"):
            with self.path.open("rb") as file:
                mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
            for start in range(0, len(mapped), _PAGE):
                if mapped[start : start + len(_LINKED_MAGIC)] == _LINKED_MAGIC:
                    address = ctypes.addressof(ctypes.c_char.from_buffer(mapped, start))
                    self._linked = mapped, address, len(mapped) - start
                    return
        raise ValueError(f"{self.path} is neither a shared library nor a pack that `hone ship` wrote")

    def device(self, name: str | None) -> Device:
        """The name is host, cuda:N or hip:N. None chooses as `hone_create` does, once."""
        if name not in self._devices:
            with self._lock:
                if name not in self._devices:
                    directory = os.fsencode(self.path.parent)
                    opened = Device(*_native.open_device(name, *self._linked, directory, *self._pack))
                    self._devices[name] = self._devices.setdefault(opened.name, opened)
        return self._devices[name]


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(len(_PACK_MAGIC))


def _file_in(path: Path) -> Path:
    if not path.is_dir():
        return path
    for name in ("libhone.so.0", "lib/libhone.so.0"):
        if (path / name).exists():
            return path / name
    if any(path.glob("hone-*.pack")):
        return path
    raise FileNotFoundError(f"{path} holds neither libhone.so.0 nor a pack; `hone ship --out {path}` writes them")


# Handles point into each, so none is ever dropped. A file that is shipped again is another.
_opened: dict[tuple[Path, int, int], Library] = {}
_default: list[Library] = []


def library_at(path: str | os.PathLike[str]) -> Library:
    found = _file_in(Path(path)).resolve()
    facts = found.stat()
    key = (found, facts.st_ino, facts.st_mtime_ns)
    return _opened.get(key) or _opened.setdefault(key, Library(found))


def default_library() -> Library:
    """That of HONE_LIBRARY, or else the package's own."""
    if not _default:
        _default.append(library_at(os.environ.get("HONE_LIBRARY") or Path(__file__).parent / "lib"))
    return _default[0]
