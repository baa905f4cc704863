"""The steps of tune_kernel: a first run, `hone tune`, and the choice of the best."""

import json
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import commands, family, single_run
from .commands import TuningError
from .formulas import Configuration
from .kernel import Kernel
from .relay import Outputs, Relay
from .results import Objective, Result, Row, rejection
from .space import Space, plain


def _named_baseline(space: Space, given: Mapping[str, Any]) -> Configuration:
    wanted = {name: plain(value) for name, value in given.items()}
    for name, value in wanted.items():
        if value not in space.values.get(name, ()):
            raise ValueError(f"baseline has {name}={value!r}, which is not in tune_params")
    found = next((one for one in space.configurations() if wanted.items() <= one.items()), None)
    if found is None:
        raise ValueError(f"the restrictions allow no configuration with the baseline's {given!r}")
    return found


def run_baseline(
    kernel: Kernel, given: Mapping[str, Any] | None, words: Sequence[Any]
) -> tuple[Configuration, Outputs]:
    """Unless it is given, the baseline is the first configuration, or the last if the first does not run."""
    first = _named_baseline(kernel.space, given or {})
    try:
        return first, single_run.outputs_of(kernel, first, words)
    except TuningError as failure:
        last = next(kernel.space.configurations(backwards=True))
        if given or last == first:
            raise
        try:
            return last, single_run.outputs_of(kernel, last, words)
        except TuningError:
            advice = "The last configuration does not run either. If another does, name it as baseline={...}."
            raise TuningError(f"{failure}\n{advice}") from None


@dataclass
class Tuner:
    """`words` are the options that every command takes, and `judge` is there if Python judges the results."""

    kernel: Kernel
    folder: Path
    baseline: Configuration
    judging: family.Judging
    judge: Relay | None
    words: Sequence[Any]

    def tune(self, routine: str | None, words: Sequence[Any], shows_progress: bool) -> list[Row]:
        """Gives the rows of its candidates."""
        name = routine or self.kernel.routine
        path = family.write(self.folder, name, self.kernel, self.baseline, self.judging)
        with tempfile.TemporaryDirectory(prefix="hone-") as scratch:
            rows = Path(scratch, "results.json")
            command = ["tune", f"--family={path}", f"--results={rows}", *self.words, *words]
            outcome = commands.run(command, self.judge, shows_progress)
            if rows.exists():
                return list(json.loads(rows.read_bytes()))
        if not routine and f"the name {name} is taken by another family" in outcome.cause:
            return self.tune(name[:16] + "_kernel", words, shows_progress)
        raise TuningError(f"cannot tune {self.kernel.name}: {outcome.cause}")

    def gate_for_host(self) -> None:
        """Every library has the baseline for the host, and only now can Python judge that. The cache keeps its pass."""
        with tempfile.TemporaryDirectory(prefix="hone-") as scratch:
            command = ["ship", f"--family={self.folder / 'family.lua'}", "--targets=host", "--pack-only"]
            outcome = commands.run([*command, f"--out={scratch}"], self.judge)
        if outcome.code != 0:
            warnings.warn(f"the family cannot ship: {outcome.cause}", stacklevel=3)

    def best(self, rows: list[Row], results: list[Result], objective: Objective) -> Result | None:
        """hone's winner, unless the objective ranks otherwise than the time: then the best that passes the gate."""
        winners = {row["variant"] for row in rows if row["is_winner"]}
        winner = next((result for result in results if result["variant"] in winners), None)
        if winner is None:
            return None
        passed = sorted((result for result in results if result["status"] == "passed"), key=objective.rank)
        if passed[0]["time"] == min(result["time"] for result in passed):
            return winner
        return next(result for result in passed if result is winner or self._passes_gate(result))

    def _passes_gate(self, result: Result) -> bool:
        command = ["verify", f"--family={self.folder / 'family.lua'}", "--variant", result["variant"], *self.words]
        outcome = commands.run(command, self.judge)
        if not outcome.output:
            raise TuningError(f"cannot check {self.kernel.name}: {outcome.cause}")
        _, status, detail = outcome.output.partition("\n")[0].split(": ", 2)
        result |= {"gate": status, "detail": detail}
        if status != "passed":
            result |= rejection(status)
        return status == "passed"
