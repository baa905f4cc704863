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

BUDGET_US, MOST_ELEMENTS, HOPELESS, FAR_AHEAD = 1000, 2**24, 0.4, 8
BATCHES = (1, 4, 16, 64, 256)
SQUARES = [(n, n, 1) for n in (4, 16, 32, 48, 64, 96, 128, 192, 256, 512, 1024, 2048)]
MANY_SIDES = [(n, n, k) for n, k in ((16, 16), (16, 4096), (64, 64), (128, 128), (128, 4096), (256, 256), (1024, 1024))]
OBLONG = [(m, n, 1) for m, n in ((64, 8), (8, 64), (512, 16), (16, 512), (1024, 32), (1024, 128), (8192, 16))]
OTHER_SHAPES = dict.fromkeys(("cholesky_solve", "solve_triangular", "solve_ex"), MANY_SIDES)
OTHER_SHAPES |= dict.fromkeys(("lu_factor_ex", "lstsq", "qr", "svd"), OBLONG)

runs, run = [], _native.run


def is_taken(function, arguments):
    runs.clear()
    _native.run = lambda *given: runs.append(run(*given))
    hone.torch.enable()
    _native.run = run
    function(*arguments)
    return bool(runs)


def ratio_of(function, arguments):
    hone.torch.disable()
    plain = microseconds(function, arguments, BUDGET_US)
    hone.torch.enable(take="all")
    return plain / microseconds(function, arguments, BUDGET_US)


def survey_row(name, dtype, batch, shapes, ratios):
    """A point is left out once a smaller batch is far ahead, or the smaller square before it is hopeless."""
    function, make = OPERATORS[name]
    last, cells = 1, []
    for shape in shapes:
        is_hopeless = shape in SQUARES and last < HOPELESS
        if is_hopeless or ratios.get(shape, 0) > FAR_AHEAD or batch * shape[0] * max(shape[1:]) > MOST_ELEMENTS:
            cells.append("-")
            continue
        arguments = make(dtype, batch, *shape)
        last = ratios[shape] = ratio_of(function, arguments)
        cells.append(f"{last:.2f}" if is_taken(function, arguments) else f"({last:.2f})")
    return cells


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
