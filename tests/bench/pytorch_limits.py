#!/usr/bin/env python3
"""Where hone.torch is faster than PyTorch, from one matrix up: the basis of hone/torch/_limits.py.

usage: pytorch_limits.py [DTYPE...], with the package on PYTHONPATH

It prints PyTorch's time over hone's. A ratio is in brackets if hone.torch would forward that call.
"""

import sys

import hone.torch
import torch
from hone import _native
from pytorch_operators import OPERATORS, microseconds

BUDGET_US, MOST_ELEMENTS, FAR_AHEAD = 500, 2**23, 4
BATCHES = (1, 4, 16, 64, 256, 50_000)
SQUARES = [(n, n, 1) for n in (4, 12, 32, 64, 96, 128, 192, 256, 512, 1024, 2048)]
MANY_SIDES = [(n, n, k) for n, k in ((16, 16), (16, 4096), (64, 64), (128, 128), (128, 4096), (256, 256), (1024, 1024))]
OBLONG = [(m, n, 1) for m, n in ((6, 3), (16, 8), (8, 64), (512, 16), (16, 512), (1024, 32), (1024, 128), (8192, 16))]
OTHER_SHAPES = dict.fromkeys(("cholesky_solve", "solve_triangular", "solve_ex"), MANY_SIDES)
OTHER_SHAPES |= dict.fromkeys(("lu_factor_ex", "lstsq", "qr", "svd"), OBLONG)


def taken_among(function, inputs):
    runs, run = [], _native.run
    _native.run = lambda *given: runs.append(given) or run(*given)
    hone.torch.enable()
    taken = set()
    for shape, arguments in inputs.items():
        runs.clear()
        function(*arguments)
        taken |= {shape} if runs else set()
    _native.run = run
    return taken


def survey_row(name, dtype, batch, shapes, ratios):
    """It leaves out a shape that is far ahead in a smaller batch, and the squares after the first that is forwarded."""
    function, make = OPERATORS[name]
    wanted = [x for x in shapes if ratios.get(x, 0) < FAR_AHEAD and batch * x[0] * max(x[1:]) <= MOST_ELEMENTS]
    inputs = {shape: make(dtype, batch, *shape) for shape in wanted}
    taken = taken_among(function, inputs)
    beyond = [shape for shape in SQUARES if shape in inputs and shape not in taken][1:]
    inputs = {shape: arguments for shape, arguments in inputs.items() if shape not in beyond}
    hone.torch.disable()
    plain = {shape: microseconds(function, arguments, BUDGET_US) for shape, arguments in inputs.items()}
    hone.torch.enable(take="all")
    ratios |= {shape: plain[shape] / microseconds(function, inputs[shape], BUDGET_US) for shape in inputs}
    return [("{:.2f}" if x in taken else "({:.2f})").format(ratios[x]) if x in inputs else "-" for x in shapes]


def main(dtypes):
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    torch.manual_seed(1)
    for name in OPERATORS:
        shapes = SQUARES + OTHER_SHAPES.get(name, [])
        print(
            f"{name:16}",
            *(f"{n if (m, n, k) in SQUARES else f'{m}x{max(n, k) if m == n else n}':>7}" for m, n, k in shapes),
        )
        for dtype in dtypes:
            ratios = {}
            for batch in BATCHES:
                cells = survey_row(name, getattr(torch, dtype), batch, shapes, ratios)
                print(f"{dtype:10} {batch:5}", *(f"{cell:>7}" for cell in cells), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or ["float32", "float64", "complex64", "complex128"])
