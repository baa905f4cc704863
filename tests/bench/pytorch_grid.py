#!/usr/bin/env python3
"""PyTorch's batched linear algebra and examples/kalman.py, with and without `hone run`, in processes that take turns.

usage: pytorch_grid.py HONE SHIPPED_DIR
"""

import collections
import itertools
import json
import os
import pathlib
import statistics
import subprocess
import sys

import torch
from pytorch_operators import OPERATORS, microseconds

ROUNDS, BUDGET_US = 5, 10_000
TYPES = {"f32": torch.float32, "f64": torch.float64}
BATCHES = {3: 100_000, 8: 10_000, 16: 10_000, 32: 10_000, 64: 1000, 128: 250}
LARGE = "cholesky_ex f32, 100,000 of n = 32"
TARGETS = {"geometric mean": 6, "lowest point": 0.97, LARGE: 4.5, "kalman.py, square-root": 2}
KALMAN_FORMS = ("square-root", "covariance")
KALMAN = pathlib.Path(__file__).parents[2] / "examples/kalman.py"


def points():
    """Each one's operator, type, batch and order."""
    yield LARGE, ("cholesky_ex", "f32", 100_000, 32)
    for name, type_name, (n, batch) in itertools.product(OPERATORS, TYPES, BATCHES.items()):
        taken = (1000 if n <= 32 else 100) if name in ("qr", "eigh", "svd") else batch
        yield f"{name} {type_name} {n}", (name, type_name, taken, n)


def serve():
    """Times each point that stdin names. The answers have a pipe of their own, since MAGMA writes to stdout."""
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    for line in sys.stdin:
        name, type_name, batch, n = json.loads(line)
        function, make = OPERATORS[name]
        torch.manual_seed(1)
        arguments = make(TYPES[type_name], batch, n, n, n if name == "solve_triangular" else 1)
        print(microseconds(function, arguments, BUDGET_US), file=answers, flush=True)


def time_grid(prefixes, times):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    workers = {
        who: subprocess.Popen([*prefix, sys.executable, __file__, "--serve"], **pipes)
        for who, prefix in prefixes.items()
    }
    for turn, (name, point) in itertools.product(range(ROUNDS), points()):
        # A slow point's times hardly vary.
        for who, worker in workers.items() if turn == 0 or times["plain"][name][0] < BUDGET_US else ():
            print(json.dumps(point), file=worker.stdin, flush=True)
            times[who][name].append(float(worker.stdout.readline()))
    for worker in workers.values():
        worker.communicate()


def time_kalman(prefixes, times):
    for form, (who, prefix) in itertools.product(KALMAN_FORMS, prefixes.items()):
        words = [*prefix, sys.executable, KALMAN, "--form", form]
        output = subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True).stdout
        print(f"kalman.py, {form}, {who}: {output}", end="", flush=True)
        times[who][f"kalman.py, {form}"].append(1e6 * float(output.split()[0]))


def measure(prefixes):
    times = {who: collections.defaultdict(list) for who in prefixes}
    time_grid(prefixes, times)
    time_kalman(prefixes, times)
    return ({name: statistics.median(rounds) for name, rounds in times[who].items()} for who in prefixes)


def compare(hone, shipped):
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    plain, served = measure({"plain": [], "hone": [hone, "run", "--library", shipped, "--"]})
    ratios = {name: plain[name] / served[name] for name in plain}
    print(f"{'microseconds: plain / hone':22}", *(f"{f'n = {n}':>20}" for n in BATCHES))
    for row in (f"{name} {type_name}" for name in OPERATORS for type_name in TYPES):
        cells = (f"{plain[key]:.0f}/{served[key]:.0f} {ratios[key]:.1f}x" for key in (f"{row} {n}" for n in BATCHES))
        print(f"{row:26}", *(f"{cell:>20}" for cell in cells))
    grid = [ratios[name] for name, _ in points() if name != LARGE]
    ratios |= {"geometric mean": statistics.geometric_mean(grid), "lowest point": min(grid)}
    for name in (*TARGETS, "kalman.py, covariance"):
        times = f" ({plain[name]:.0f} / {served[name]:.0f} microseconds)" if name in plain else ""
        print(f"{name}: {ratios[name]:.2f}x{times}", f"(the target is {TARGETS[name]}x)" if name in TARGETS else "")
    return int(any(ratios[name] < target for name, target in TARGETS.items()))


if __name__ == "__main__":
    if sys.argv[1:] == ["--serve"]:
        serve()
    elif len(sys.argv) == 3:
        sys.exit(compare(*sys.argv[1:]))
    else:
        print(__doc__, file=sys.stderr)
        sys.exit(2)
