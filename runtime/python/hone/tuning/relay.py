"""Serves the judge of relay.c.in, through which Python sees what a kernel has made of its arguments."""

import contextlib
import socket
import string
import tempfile
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arguments import Array

VARIABLE = "HONE_PYTHON_JUDGE"

Outputs = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Relay:
    """`accepts` gets the words of the `wanted` arrays by their names."""

    arrays: list[Array]
    wanted: Collection[str]
    accepts: Callable[[Outputs], Any]

    def judge_text(self, mark: str) -> str:
        """The mark becomes a part of every variant's identity."""
        return string.Template(Path(__file__).with_name("relay.c.in").read_text()).substitute(
            mark=mark,
            variable=VARIABLE,
            names=" ".join(array.name for array in self.arrays),
            arrays=", ".join(f"{{{array.words.nbytes}, {int(array.name in self.wanted)}}}" for array in self.arrays),
        )

    def serve(self, listener: socket.socket) -> None:
        """Answers one request. A worker that is stopped meanwhile is the tuner's to report."""
        with contextlib.suppress(ConnectionError), listener.accept()[0] as connection:
            if connection.recv(1) == b"f":
                for array in self.arrays:
                    connection.sendall(array.words.data)
                connection.sendall(b"y")
                return
            outputs = {array.name: np.empty_like(array.words) for array in self.arrays if array.name in self.wanted}
            with connection.makefile("rb") as stream:
                is_whole = all(stream.readinto(words.data.cast("B")) == words.nbytes for words in outputs.values())
            if is_whole:
                connection.sendall(b"y" if self.accepts(outputs) else b"n")


@contextlib.contextmanager
def listening() -> Iterator[socket.socket]:
    """A socket in a folder that only this user can enter."""
    with tempfile.TemporaryDirectory(prefix="hone-") as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"{folder}/judge")
        listener.listen()
        yield listener
