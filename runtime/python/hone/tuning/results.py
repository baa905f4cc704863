"""Gives the rows of `hone tune --results` the shape of Kernel Tuner's results, and prints them."""

import math
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from . import formulas
from .commands import in_keywords
from .space import Space
from .util import get_config_string

Row = dict[str, Any]
Result = dict[str, Any]

OWN_KEYS = ("time", "time_spread", "status", "detail", "gate", "variant", "timestamp")

# These say that a configuration does not suit the device, and not that it is wrong.
_UNFIT = {
    "compile_error": "CompilationFailedConfig",
    "over_limit": "CompilationFailedConfig",
    "skipped": "InvalidConfig",
}

_RATES = ("fitness", "GFLOP/s", "TFLOP/s", "GB/s", "TB/s", "GFLOPS/W", "TFLOPS/W", "GFLOP/J", "TFLOP/J")
_COSTS = ("time", "energy", "cost", "loss")


def rejection(status: str) -> Result:
    """Its time lets `min` pass over it."""
    return {"time": math.inf, "__error__": _UNFIT.get(status, "RuntimeFailedConfig"), "status": status}


@dataclass(frozen=True)
class Objective:
    name: str
    sign: int

    def rank(self, result: Result) -> float:
        """The lowest is the best."""
        return self.sign * float(result[self.name])


class Reporter:
    """Knows what a result is to hold."""

    def __init__(self, space: Space, metrics: Mapping[str, Any] | None) -> None:
        if not isinstance(metrics, Mapping | None):
            raise TypeError("metrics must be a dictionary of expressions or functions")
        self.space = space
        self.metrics = {name: formulas.of(given, f"metrics[{name!r}]") for name, given in (metrics or {}).items()}
        for name in OWN_KEYS:
            if name in space.values:
                raise ValueError(f"a parameter cannot be called {name}, since each result has that key")

    def objective(self, name: str | None, is_higher_better: bool | None) -> Objective:
        name = name or "time"
        if name != "time" and name not in self.metrics:
            raise ValueError(f"objective is {name!r}; expected 'time' or one of the metrics")
        if is_higher_better is None and name not in _RATES + _COSTS:
            raise ValueError(f"the objective {name!r} needs objective_higher_is_better")
        return Objective(name, -1 if (name in _RATES if is_higher_better is None else is_higher_better) else 1)

    def _result_of(self, row: Row) -> Result:
        result, status = self.space.configuration_of(row["parameters"]), row["status"]
        row = row | {"detail": row.get("detail") and in_keywords(row["detail"])}
        if status == "passed":
            result |= {"time": row["time_us"] / 1000, "time_spread": row["spread_us"] / 1000}
            for name, metric in self.metrics.items():
                result[name] = metric(result)
        else:
            result |= rejection(status)
        return (
            result | {key: row.get(key) for key in ("status", "detail", "gate", "variant")} | {"timestamp": row["date"]}
        )

    def results_of(self, rows: list[Row]) -> list[Result]:
        """In the order of the parameters' values."""

        def place(result: Result) -> list[int]:
            return [values.index(result[name]) for name, values in self.space.values.items()]

        return sorted((self._result_of(row) for row in rows if row["status"] != "started"), key=place)

    def line(self, result: Result, is_verbose: bool = False) -> str:
        if result["status"] == "passed":
            return get_config_string(result, [*self.space.values, "time", *self.metrics], {"time": "ms"})
        detail = result["detail"] or ""
        shown = detail if is_verbose else detail.partition("\n")[0]
        return f"{get_config_string(result, list(self.space.values))}: {result['status']}: {shown}"

    def print(
        self, rows: list[Row], results: list[Result], best: Result | None, objective: Objective, is_verbose: bool
    ) -> None:
        if rows:
            print(f"Using: {rows[0]['model']}")
        for result in results:
            print(self.line(result, is_verbose))
        if best:
            print(f"\nBEST PERFORMING CONFIGURATION FOR OBJECTIVE {objective.name}:\n{self.line(best)}")
            if is_verbose and best["detail"]:
                print(f"It has passed the gate, with these limits: {best['detail']}")

    def why_none(self, results: list[Result]) -> str:
        if not results or any(result["status"] == "passed" for result in results):
            return "no configuration has passed the full gate: the budget ran out first, or the gate lacked memory"
        return f"none of {len(results)} configurations has passed; the first is {self.line(results[0], True)}"

    def warn(self, rows: list[Row], results: list[Result]) -> None:
        """Kernel Tuner stops at a wrong result, so even a quiet run must not pass over one."""
        wrong = [result for result in results if result["status"] not in ("passed", *_UNFIT)]
        notes = []
        if wrong:
            notes.append(f"hone rejected {len(wrong)} of {len(results)} configurations, such as {self.line(wrong[0])}")
        if any("not the baseline's" in result["detail"] for result in wrong if result["detail"]):
            notes.append("without an answer, results must be the baseline's; if right ones differ, give atol or verify")
        if any(row["is_baseline"] and row["status"] != "passed" for row in rows):
            notes.append("the baseline did not pass, so the winner cannot ship; name another as baseline={...}")
        if rows[0]["device"] == "host":
            notes.append(
                "hone ran the kernel on its host executor, so the times are the CPU's and say nothing of a GPU"
            )
        for note in notes:
            warnings.warn(note, stacklevel=3)
