"""Runs the `hone` program."""

import contextlib
import os
import re
import selectors
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .._program import find_program
from . import relay
from .relay import Relay

_PROGRESS = re.compile(r"\S+: (candidates|finals and gate): ")


class TuningError(RuntimeError):
    """A kernel could not be run or tuned. `results` has the configurations that were tried, if any were."""

    def __init__(self, message: str, results: Sequence[dict[str, Any]] = ()) -> None:
        super().__init__(message)
        self.results = list(results)


@dataclass(frozen=True)
class Outcome:
    code: int
    output: str
    messages: list[str]
    """The lines of standard error, without those of progress."""

    @property
    def cause(self) -> str:
        return "\n".join(self.messages).removeprefix("hone: ") or f"hone ended with the code {self.code}"


def in_keywords(detail: str) -> str:
    """The program's advice, for a caller in Python."""
    return detail.replace("--no-gentle", "gentle=False").replace("see --timeout", "see timeout=")


def run(words: Sequence[object], judge: Relay | None = None, shows_progress: bool = False) -> Outcome:
    """Runs a command to its end, and meanwhile answers its judge in this thread."""
    with contextlib.ExitStack() as stack:
        selector, output = (
            stack.enter_context(selectors.DefaultSelector()),
            stack.enter_context(tempfile.TemporaryFile()),
        )
        listener, environment = stack.enter_context(relay.listening()) if judge else None, dict(os.environ)
        if listener:
            selector.register(listener, selectors.EVENT_READ)
            environment[relay.VARIABLE] = listener.getsockname()
        command = [str(word) for word in (find_program(), *words)]
        process = stack.enter_context(
            subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.PIPE, env=environment)
        )
        # After an exception, such as Ctrl-C in a notebook, it must not go on alone.
        stack.callback(process.terminate)
        assert process.stderr
        selector.register(process.stderr, selectors.EVENT_READ)
        messages, unfinished = [], b""
        while True:
            if judge and listener and any(key.fileobj is listener for key, _ in selector.select()):
                judge.serve(listener)
                continue
            received = os.read(process.stderr.fileno(), 1 << 16)
            if not received:
                break
            *lines, unfinished = (unfinished + received).split(b"\n")
            for line in (line.decode(errors="replace") for line in lines):
                if not _PROGRESS.match(line):
                    messages.append(line)
                elif shows_progress:
                    print(line, file=sys.stderr, flush=True)
        code = process.wait()
        output.seek(0)
        return Outcome(code, output.read().decode(errors="replace"), messages)


def device_words(device: int | str) -> list[str]:
    """A number counts the GPUs, as in Kernel Tuner. 0 is hone's default, which without a GPU is the host."""
    if isinstance(device, str):
        return [f"--device={device}"]
    if device == 0:
        return []
    names = [line.split()[0] for line in run(["devices"]).output.splitlines()[1:]]
    gpus = [name for name in names if name != "host"]
    if not 0 < device < len(gpus):
        raise ValueError(f"there is no device={device}; `hone devices` lists {', '.join(names)}")
    return [f"--device={gpus[device]}"]
