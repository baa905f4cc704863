"""The functions of kernel_tuner.file_utils that write results in the T4 format."""

import json
import os
import platform
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

import numpy as np

from . import commands
from .results import OWN_KEYS
from .space import plain

_SCHEMA_VERSION = "1.0.0"

# Any other rejection is for correctness.
_INVALIDITIES = {
    "passed": "correct",
    "compile_error": "compile",
    "over_limit": "constraints",
    "skipped": "constraints",
    "crash": "runtime",
    "interrupted": "runtime",
    "timeout": "timeout",
}


def _store(filename: str | os.PathLike[str], contents: dict[str, Any]) -> None:
    path = Path(os.fspath(filename).removesuffix(".json") + ".json")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(contents | {"schema_version": _SCHEMA_VERSION}, default=plain) + "\n")


def _entry(result: dict[str, Any], names: Collection[str], objective: str) -> dict[str, Any]:
    has_passed = result["status"] == "passed"
    measured = ["time", *(key for key in result if key not in names and key not in OWN_KEYS)] if has_passed else []
    return {
        "timestamp": result["timestamp"],
        "configuration": {name: result[name] for name in names},
        "times": {},
        "invalidity": _INVALIDITIES.get(result["status"], "correctness"),
        "correctness": int(has_passed),
        "measurements": [
            {"name": key, "value": result[key], "unit": "ms" if key == "time" else ""} for key in measured
        ],
        "objectives": [objective],
    }


def store_output_file(
    output_filename: str | os.PathLike[str],
    results: Iterable[dict[str, Any]],
    tune_params: Collection[str],
    objective: str = "time",
) -> None:
    """Writes the results of tune_kernel."""
    entries = [_entry(result, tune_params, objective) for result in results]
    _store(output_filename, {"results": entries, "metadata": {"timeunit": "milliseconds"}})


def store_metadata_file(metadata_filename: str | os.PathLike[str]) -> None:
    """Writes what devices and software this machine has."""
    hone = commands.run(["--version"]).output.strip().replace(" ", "==")
    environment = {"device_query": commands.run(["devices"]).output, "requirements": [hone, f"numpy=={np.__version__}"]}
    _store(metadata_filename, {"metadata": {"operating_system": platform.platform(), "environment": environment}})
