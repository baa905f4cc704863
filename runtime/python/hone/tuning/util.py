"""The helpers of kernel_tuner.util that scripts use on their results."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any


def get_best_config(
    results: Iterable[dict[str, Any]], objective: str = "time", objective_higher_is_better: bool = False
) -> dict[str, Any]:
    """The best of those that have passed. Unlike env["best_config"], it may have had only the quick check."""
    passed = [result for result in results if "__error__" not in result]
    if not passed:
        raise ValueError("no configuration has passed")
    return (max if objective_higher_is_better else min)(passed, key=lambda result: result[objective])


def get_config_string(
    params: Mapping[str, Any], keys: Collection[str] | None = None, units: Mapping[str, str] | None = None
) -> str:
    """As in `block_size_x=128, time=0.052ms`."""
    return ", ".join(
        f"{name}={format(value, '.3f') if isinstance(value, float) else value}{(units or {}).get(name, '')}"
        for name, value in params.items()
        if not keys or name in keys
    )
