"""Runs one configuration through `hone bench`, and fetches what it leaves in its arrays."""

import json
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from . import commands, family
from .commands import Outcome, TuningError, in_keywords
from .formulas import Configuration
from .kernel import Kernel
from .relay import Outputs, Relay
from .util import get_config_string


def _cause(kernel: Kernel, outcome: Outcome) -> str:
    rows = json.loads(outcome.output or "[]")
    if not rows:
        return outcome.cause
    status, detail = rows[0]["status"], rows[0]["detail"]
    if status == "compile_error" and not kernel.source.mentions(rb"\b%b\b" % re.escape(kernel.bare_name.encode())):
        return f"kernel_source does not mention {kernel.bare_name}\n{detail}"
    return f"{status}: {detail}" + ("; pass a longer timeout=" if status == "timeout" else "")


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
        cause = _cause(kernel, outcome)
        subject = f"{kernel.name} with {get_config_string(configuration)}" if configuration else kernel.name
        raise TuningError(f"cannot run {subject}: {in_keywords(cause.replace(folder + '/', ''))}")
    return outputs
