#!/usr/bin/env python3
"""Unmodified JAX and CuPy with and without `hone run`: checks their results, and times them in turns.

usage: jax_cupy_bench.py HONE SHIPPED_DIR [ROUNDS]
"""

import json
import re
import statistics
import subprocess
import sys
import time

import numpy as np

BATCH, N = 100_000, 16
SAMPLES, SLOW_SECONDS, GOAL = 11, 1.0, 2
EPS = np.finfo(np.float32).eps

# The checks say nothing of hone unless it has taken calls of these.
TAKEN = {
    "jax": ("potrfBatched", "getrfBatched", "trsmBatched", "geqrfBatched", "syevj?Batched", "gesvdjBatched"),
    "cupy": ("potrfBatched", "getrfBatched", "getrsBatched", "getriBatched", "syevj?Batched", "gesvdjBatched"),
}


def norm(x):
    return np.sqrt(np.einsum("bij,bij->b", x, x))


def product_error(left, right, product):
    """The worst item's backward error, in units of the bound of 4 n eps."""
    return np.max(norm(left @ right - product) / (norm(left) * norm(right))) / (4 * N * EPS)


def orthogonality_error(q):
    """Likewise, of the bound of 8 n eps."""
    return np.max(np.abs(q.mT @ q - np.eye(N))) / (8 * N * EPS)


def order_error(ascending):
    return 0 if (np.diff(ascending) >= 0).all() else np.inf


def shape_error(zeros):
    return np.inf if zeros.any() else 0


def errors_of(name, inputs, outputs):
    a, *others = (np.asarray(x, np.float64) for x in (*inputs, *outputs))
    match name, others:
        case "cholesky", [lower]:
            return product_error(lower, lower.mT, a), shape_error(np.triu(lower, 1))
        case "solve", [b, x]:
            return (product_error(a, x, b),)
        case "inv", [x]:
            # An inverse has a small residual on one side, and the algorithm decides on which.
            return (np.minimum(product_error(a, x, np.eye(N)), product_error(x, a, np.eye(N))),)
        case "qr", [q, r]:
            return product_error(q, r, a), orthogonality_error(q), shape_error(np.tril(r, -1))
        case "eigh", [w, v]:
            return product_error(a, v, v * w[:, None]), orthogonality_error(v), order_error(w)
        case "svd", [u, s, vh]:
            orthogonality = orthogonality_error(u), orthogonality_error(vh.mT)
            return product_error(u * s[:, None], vh, a), *orthogonality, order_error(-s)
    raise ValueError(name)


def make_inputs():
    random = np.random.default_rng(1)
    general = random.standard_normal((BATCH, N, N), np.float32)
    square = general @ general.mT + N * np.eye(N, dtype=np.float32)
    return {
        "cholesky": ((square + square.mT) / 2,),
        "solve": (general, random.standard_normal((BATCH, N, 1), np.float32)),
        "inv": (general,),
        "qr": (general,),
        "eigh": (general + general.mT,),
        "svd": (general,),
    }


def open_jax():
    """Its name, its functions, and how to upload, wait and download."""
    import jax

    functions = {name: jax.jit(getattr(jax.numpy.linalg, name)) for name in ("cholesky", "inv", "qr", "eigh", "svd")}
    title = f"JAX {jax.__version__} on {jax.devices()[0].device_kind}"
    return title, functions, jax.device_put, jax.block_until_ready, np.asarray


def open_cupy():
    import cupy

    functions = {name: getattr(cupy.linalg, name) for name in ("cholesky", "solve", "inv", "eigh", "svd")}
    title = f"CuPy {cupy.__version__} on {cupy.cuda.runtime.getDeviceProperties(0)['name'].decode()}"
    return title, functions, cupy.asarray, lambda _: cupy.cuda.Device().synchronize(), cupy.asnumpy


def milliseconds(function, operands, wait):
    """By the clock, since JAX has no events. Slow functions get fewer samples."""
    times = []
    while len(times) < SAMPLES and sum(times) < 1000 * SLOW_SECONDS:
        start = time.perf_counter()
        wait(function(*operands))
        times.append(1000 * (time.perf_counter() - start))
    return times


def work(library, checks):
    title, functions, upload, wait, download = {"jax": open_jax, "cupy": open_cupy}[library]()
    inputs, results = make_inputs(), {}
    for name, function in functions.items():
        operands = [upload(x) for x in inputs[name]]
        outputs = function(*operands)
        wait(outputs)
        results[name] = {"times": milliseconds(function, operands, wait)}
        if checks:
            outputs = [download(x) for x in (outputs if isinstance(outputs, (tuple, list)) else [outputs])]
            results[name]["error"] = float(np.max(errors_of(name, inputs[name], outputs)))
    print(json.dumps({"title": title, "results": results}))


def run_self(prefix, *words):
    done = subprocess.run([*prefix, sys.executable, __file__, *words], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return json.loads(done.stdout.splitlines()[-1]), done.stderr


def compare(library, prefix, rounds):
    """Whether the results are right and the goal is met."""
    checked, summary = run_self(prefix, "--check", library)
    turns = {"hone": [checked], "plain": []}
    for who in ["plain", *["hone", "plain"] * (rounds - 1)]:
        turns[who].append(run_self(prefix if who == "hone" else [], "--time", library)[0])
    print(
        f"{checked['title']}\n{summary}\n{'milliseconds':12} {'plain':>9} {'hone':>9} {'ratio':>7} {'error/bound':>12}"
    )
    ratios, is_right = [], True
    for name, result in checked["results"].items():
        plain, served = (
            statistics.median(sample for turn in turns[who] for sample in turn["results"][name]["times"])
            for who in ("plain", "hone")
        )
        ratios.append(plain / served)
        is_right &= result["error"] <= 1
        print(f"{name:12} {plain:9.3f} {served:9.3f} {ratios[-1]:7.2f} {result['error']:12.3f}")
    mean = statistics.geometric_mean(ratios)
    print(f"geometric mean {mean:.2f}, lowest {min(ratios):.2f}; the goals are {GOAL} and 1\n", flush=True)
    for function in TAKEN[library]:
        if not re.search(function + r" +[1-9]\d* taken", summary):
            print(f"hone took no call of {function}, so the checks say nothing of it")
            is_right = False
    return is_right and mean >= GOAL and min(ratios) >= 1


if __name__ == "__main__":
    match sys.argv[1:]:
        case [("--check" | "--time") as task, library]:
            work(library, task == "--check")
        case [hone, shipped, *rounds] if len(rounds) <= 1:
            prefix = [hone, "run", "--library", shipped, "--"]
            met = [compare(library, prefix, int(rounds[0]) if rounds else 2) for library in TAKEN]
            sys.exit(int(not all(met)))
        case _:
            print(__doc__, file=sys.stderr)
            sys.exit(2)
