#!/usr/bin/env python3
"""Unmodified PyTorch with and without the preloadable libraries alone: checks its results, and times it in turns.

usage: pytorch_bench.py HONE SHIPPED_DIR
"""

import json
import re
import statistics
import subprocess
import sys

import torch

ROUNDS, SAMPLES = 2, 11
TARGETS = {"cholesky_ex f32 100000 x 32": 2, "ldl_solve f64 1024": 10}
TYPES = (torch.float32, torch.float64, torch.complex64, torch.complex128)
linalg = torch.linalg


def random(dtype, *shape):
    return torch.randn(*shape, dtype=dtype, device="cuda")


def definite(dtype, batch, n):
    root = random(dtype, *batch, n, n)
    return root @ root.mH + n * torch.eye(n, dtype=dtype, device="cuda")


def symmetric(dtype, batch, n):
    half = random(dtype, *batch, n, n)
    return half + half.mT


def require_product(left, right, product, what):
    """Holds each item's backward error, taken in double, to 4 max(n, 4) eps. NaN does not pass."""
    bound = 4 * max(left.shape[-1], 4) * torch.finfo(left.dtype).eps
    left, right, product = (x.to(torch.complex128) for x in (left, right, product))
    error = linalg.matrix_norm(left @ right - product) / (linalg.matrix_norm(left) * linalg.matrix_norm(right))
    if not (error <= bound).all():
        sys.exit(f"{what}: the error is {error.max().item():g}, and the bound {bound:g}")


def check_cholesky(dtype, batch, n, upper):
    what = f"Cholesky, {dtype}, {batch} x {n}, upper={upper}"
    a = definite(dtype, batch, n)
    factor, info = linalg.cholesky_ex(a, upper=upper)
    lower = factor.mH if upper else factor
    require_product(lower, lower.mH, a, what)
    for sides in (1, 3):
        b = random(dtype, *batch, n, sides)
        require_product(a, torch.cholesky_solve(b, factor, upper=upper), b, what)
    a.view(-1, n, n)[-1, n // 2, n // 2] = -1
    expected = torch.zeros_like(info)
    expected.view(-1)[-1] = n // 2 + 1
    if info.any() or not torch.equal(linalg.cholesky_ex(a, upper=upper).info, expected):
        sys.exit(f"{what}: info is wrong")


def check_ldl(dtype, batch, n):
    """LAPACK must be able to solve with the factor too."""
    what = f"LDL, {dtype}, {batch} x {n}"
    a, b = symmetric(dtype, batch, n), random(dtype, *batch, n, 2)
    factor, pivots = linalg.ldl_factor(a)
    require_product(a, linalg.ldl_solve(factor, pivots, b), b, what)
    require_product(a, linalg.ldl_solve(factor.cpu(), pivots.cpu(), b.cpu()).cuda(), b, what + ", solved by LAPACK")


def check_all():
    for dtype in TYPES:
        for batch, n in (((), 7), ((), 300), ((3,), 50), ((1000,), 32)):
            check_cholesky(dtype, batch, n, upper=False)
            check_cholesky(dtype, batch, n, upper=True)
        for batch, n in (((), 7), ((), 300), ((3,), 50)):
            check_ldl(dtype, batch, n)
    check_cholesky(torch.float32, (100_000,), 32, upper=False)
    check_ldl(torch.float64, (), 1024)


def check_order_on_stream():
    """The inputs arrive late, so work that went to another stream would not find them."""
    a, b = definite(torch.float64, (), 200), random(torch.float64, 200, 2)
    late = torch.zeros_like(a)
    torch.cuda.synchronize()
    torch.cuda._sleep(200_000_000)
    late.copy_(a)
    factor = linalg.cholesky_ex(late).L
    ldl, pivots, _ = linalg.ldl_factor_ex(late)
    require_product(a, torch.cholesky_solve(b, factor), b, "Cholesky behind other work")
    require_product(a, linalg.ldl_solve(ldl, pivots, b), b, "LDL behind other work")


def milliseconds(function, *arguments):
    times = []
    for _ in range(1 + SAMPLES):
        start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        start.record()
        function(*arguments)
        stop.record()
        stop.synchronize()
        times.append(start.elapsed_time(stop))
    return times[1:]


def time_all():
    double = torch.float64
    a, side = symmetric(double, (), 1024), random(double, 1024, 1)
    return {
        "cholesky_ex f32 100000 x 32": milliseconds(linalg.cholesky_ex, definite(torch.float32, (100_000,), 32)),
        "cholesky_ex f64 4096": milliseconds(linalg.cholesky_ex, definite(double, (), 4096)),
        "cholesky_solve f64 1024": milliseconds(
            torch.cholesky_solve, side, linalg.cholesky(definite(double, (), 1024))
        ),
        "ldl_factor f64 1024": milliseconds(linalg.ldl_factor, a),
        "ldl_solve f64 1024": milliseconds(linalg.ldl_solve, *linalg.ldl_factor(a), side),
    }


def work(checks):
    torch.manual_seed(1)
    if checks:
        check_all()
        with torch.cuda.stream(torch.cuda.Stream()):
            check_all()
            check_order_on_stream()
    else:
        print(json.dumps(time_all()))


def run_self(prefix, task):
    done = subprocess.run([*prefix, sys.executable, __file__, task], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return done


def compare(hone, shipped):
    prefixes = {"plain": [], "hone": ["env", "HONE_TORCH=0", hone, "run", "--library", shipped, "--"]}
    summary = run_self(prefixes["hone"], "--check").stderr
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}. The checks have passed.\n{summary}")
    for function in ("potrfBatched", "Xpotrf", "Xpotrs", "sytrf", "Xsytrs"):
        if not re.search(function + r" +[1-9]\d* taken", summary):
            sys.exit(f"hone took no call of {function}, so the checks say nothing of it")
    times = {}
    for _ in range(ROUNDS):
        for who, prefix in prefixes.items():
            done = run_self(prefix, "--time")
            for name, samples in json.loads(done.stdout).items():
                times.setdefault(name, {}).setdefault(who, []).extend(samples)
    print(f"{done.stderr}\n{'milliseconds':28} {'plain':>8} {'hone':>8} {'ratio':>7}  target")
    missed = False
    for name, both in times.items():
        plain, served = statistics.median(both["plain"]), statistics.median(both["hone"])
        missed |= plain / served < TARGETS.get(name, 0)
        print(f"{name:28} {plain:8.3f} {served:8.3f} {plain / served:7.2f}  {TARGETS.get(name, '')}")
    return int(missed)


if __name__ == "__main__":
    if sys.argv[1:] in (["--check"], ["--time"]):
        work(sys.argv[1] == "--check")
    elif len(sys.argv) == 3:
        sys.exit(compare(*sys.argv[1:]))
    else:
        print(__doc__, file=sys.stderr)
        sys.exit(2)
