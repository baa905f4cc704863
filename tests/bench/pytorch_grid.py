#!/usr/bin/env python3
"""PyTorch's batched linear algebra and examples/kalman.py, with and without `hone run`, in processes that take turns.

usage: pytorch_grid.py HONE SHIPPED_DIR
"""

import json
import pathlib
import statistics
import subprocess
import sys

import torch
from pytorch_operators import OPERATORS, microseconds

ROUNDS, BUDGET_US = 2, 50_000
TYPES = {"f32": torch.float32, "f64": torch.float64}
BATCHES = {3: 100_000, 8: 10_000, 16: 10_000, 32: 10_000, 64: 1000, 128: 250}
LARGE = "cholesky_ex f32, 100,000 of n = 32"
TARGETS = {"geometric mean": 6, "lowest point": 0.97, LARGE: 4.5, "kalman.py": 2}
KALMAN = pathlib.Path(__file__).parents[2] / "examples/kalman.py"


def time_point(name, dtype, batch, n):
    function, make = OPERATORS[name]
    return microseconds(function, make(dtype, batch, n, n, n if name == "solve_triangular" else 1), BUDGET_US)


def time_all():
    torch.manual_seed(1)
    times = {LARGE: time_point("cholesky_ex", torch.float32, 100_000, 32)}
    for name in OPERATORS:
        for type_name, dtype in TYPES.items():
            for n, batch in BATCHES.items():
                taken = (1000 if n <= 32 else 100) if name in ("qr", "eigh", "svd") else batch
                times[f"{name} {type_name} {n}"] = time_point(name, dtype, taken, n)
    return times


def run(words):
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return done


def measure(prefixes):
    times = {who: {} for who in prefixes}
    for _ in range(ROUNDS):
        for who, prefix in prefixes.items():
            grid, kalman = run([*prefix, sys.executable, __file__, "--time"]), run([*prefix, sys.executable, KALMAN])
            print(f"{who}: kalman.py: {kalman.stdout}", end="", flush=True)
            for name, time in (json.loads(grid.stdout) | {"kalman.py": 1e6 * float(kalman.stdout.split()[0])}).items():
                times[who].setdefault(name, []).append(time)
    print(grid.stderr, kalman.stderr, sep="")
    return ({name: statistics.median(rounds) for name, rounds in times[who].items()} for who in prefixes)


def compare(hone, shipped):
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    plain, served = measure({"plain": [], "hone": [hone, "run", "--library", shipped, "--"]})
    ratios = {name: plain[name] / served[name] for name in plain}
    print(f"{'microseconds: plain / hone':22}", *(f"{f'n = {n}':>20}" for n in BATCHES))
    for row in (f"{name} {type_name}" for name in OPERATORS for type_name in TYPES):
        cells = (f"{plain[key]:.0f}/{served[key]:.0f} {ratios[key]:.1f}x" for key in (f"{row} {n}" for n in BATCHES))
        print(f"{row:26}", *(f"{cell:>20}" for cell in cells))
    grid = [ratio for name, ratio in ratios.items() if name not in TARGETS]
    ratios |= {"geometric mean": statistics.geometric_mean(grid), "lowest point": min(grid)}
    for name, target in TARGETS.items():
        times = f" ({plain[name]:.0f} / {served[name]:.0f} microseconds)" if name in plain else ""
        print(f"{name}: {ratios[name]:.2f}x{times}; the target is {target}x")
    return int(any(ratios[name] < target for name, target in TARGETS.items()))


if __name__ == "__main__":
    if sys.argv[1:] == ["--time"]:
        print(json.dumps(time_all()))
    elif len(sys.argv) == 3:
        sys.exit(compare(*sys.argv[1:]))
    else:
        print(__doc__, file=sys.stderr)
        sys.exit(2)
