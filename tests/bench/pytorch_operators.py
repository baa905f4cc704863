"""The calls of PyTorch's linear algebra that the benchmarks time, and how they time them."""

import statistics

import torch
from pytorch_bench import definite, random

linalg = torch.linalg
MOST_SAMPLES, LEAST_SAMPLES = 21, 3


def general(dtype, batch, m, n):
    return random(dtype, batch, m, n) + 2 * max(m, n) ** 0.5 * torch.eye(m, n, device="cuda").flip(0)


def triangular(dtype, batch, n):
    """By columns, as a Cholesky factor is."""
    return definite(dtype, (batch,), n).triu().mT


# Each makes a function's arguments from a type, a batch, rows, columns and right-hand sides.
OPERATORS = {
    "cholesky_ex": (linalg.cholesky_ex, lambda t, b, m, n, k: [definite(t, (b,), n)]),
    "cholesky_solve": (torch.cholesky_solve, lambda t, b, m, n, k: [random(t, b, n, k), triangular(t, b, n)]),
    "cholesky_inverse": (torch.cholesky_inverse, lambda t, b, m, n, k: [triangular(t, b, n)]),
    "solve_triangular": (
        lambda a, b: linalg.solve_triangular(a, b, upper=False),
        lambda t, b, m, n, k: [triangular(t, b, n), random(t, b, n, k)],
    ),
    "lu_factor_ex": (linalg.lu_factor_ex, lambda t, b, m, n, k: [random(t, b, m, n)]),
    "solve_ex": (linalg.solve_ex, lambda t, b, m, n, k: [general(t, b, n, n), random(t, b, n, k)]),
    "inv_ex": (linalg.inv_ex, lambda t, b, m, n, k: [general(t, b, n, n)]),
    "slogdet": (linalg.slogdet, lambda t, b, m, n, k: [random(t, b, n, n)]),
    "lstsq": (linalg.lstsq, lambda t, b, m, n, k: [general(t, b, m, n), random(t, b, m, k)]),
    "qr": (linalg.qr, lambda t, b, m, n, k: [random(t, b, m, n)]),
    "eigh": (linalg.eigh, lambda t, b, m, n, k: [definite(t, (b,), n)]),
    "svd": (lambda a: linalg.svd(a, full_matrices=False), lambda t, b, m, n, k: [random(t, b, m, n)]),
}


def microseconds(function, arguments, budget):
    """The median between events on an idle GPU, so PyTorch's time on the CPU counts. Slow calls get fewer samples."""
    function(*arguments)
    start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    times = []
    while len(times) < LEAST_SAMPLES or (len(times) < MOST_SAMPLES and sum(times) < budget):
        torch.cuda.synchronize()
        start.record()
        function(*arguments)
        stop.record()
        stop.synchronize()
        times.append(1000 * start.elapsed_time(stop))
    return statistics.median(times)
