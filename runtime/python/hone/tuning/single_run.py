"""Runs one configuration through `hone bench`, and fetches what it leaves in its arrays."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path

from . import commands, family
from .commands import TuningError
from .formulas import Configuration
from .kernel import Kernel
from .relay import Outputs, Relay
from .util import get_config_string


def outputs_of(kernel: Kernel, configuration: Configuration, words: Sequence[object]) -> Outputs:
    """`words` are further options of the command."""
    names, outputs = [array.name for array in kernel.arrays], Outputs()

    def keep(results: Outputs) -> bool:
        outputs.update(results)
        return True

    relay = Relay(kernel.operands, names, keep)
    with tempfile.TemporaryDirectory(prefix="hone-") as folder:
        judging = family.Judging(outputs=names, judge=relay.judge_text("none is stored"))
        path = family.write(Path(folder), "run_kernel", kernel, configuration, judging)
        command = ["bench", "run_kernel", "--family", path, "--variant", "baseline", "--iters", 1, "--format", "json"]
        outcome = commands.run([*command, *words], relay)
    if outcome.code != 0:
        rows = json.loads(outcome.output or "[]")
        cause = f"{rows[0]['status']}: {rows[0]['detail']}" if rows else outcome.cause
        cause += "; timeout= gives it longer" if rows and rows[0]["status"] == "timeout" else ""
        subject = f"{kernel.name} with {get_config_string(configuration)}" if configuration else kernel.name
        raise TuningError(f"cannot run {subject}: {cause.replace(folder + '/', '')}")
    return outputs
