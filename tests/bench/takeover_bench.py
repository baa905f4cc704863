#!/usr/bin/env python3
"""The functions of cuBLAS and cuSOLVER that hone takes over, each called in one process with and without its wrapper.

Both results must pass the same checks, so a misread contract shows. It prints a line of CSV for each call that hone
takes, and sums up on stderr. PyTorch only holds the arrays.

usage: takeover_bench.py SHIPPED_DIR [SECONDS]
"""

import ctypes
import os
import statistics
import struct
import sys
import tempfile
import time
from ctypes import c_int64, c_size_t, c_void_p
from pathlib import Path

import torch

DEVICE = "cuda"
TYPES = {"S": torch.float32, "Z": torch.complex128, "D": torch.float64, "C": torch.complex64}
DATA_TYPES = {torch.float32: 0, torch.float64: 1, torch.complex64: 4, torch.complex128: 5}
ORDERS = (2, 4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 512, 1024, 2048)
BATCHES = (2, 16, 128, 4096, 32768)
MOST_ENTRIES, MOST_CHECKED, WORK_ELEMENTS = 1 << 24, 64, 1 << 30
LOWER, LEFT, RIGHT, NO_TRANSPOSE, NON_UNIT, VECTORS = 0, 0, 1, 0, 0, 1


class Matrices:
    """A column-major batch that a call may overwrite. `now` and `before` are indexed as in mathematics."""

    def __init__(self, values):
        self.before = values
        self.now = values.mT.clone(memory_format=torch.contiguous_format).mT
        step = values[0].numel() * values.element_size()
        self.pointers = torch.arange(len(values), device=DEVICE) * step + self.now.data_ptr()


class Problem:
    """The operands of one call."""

    def __init__(self, letter, batch):
        self.letter, self.dtype, self.batch = letter, TYPES[letter], batch or 1
        self.is_batched, self.operands = batch is not None, []
        self.type, self.real_type = DATA_TYPES[self.dtype], DATA_TYPES[self.dtype.to_real()]
        self.info = self.integers(1)
        self.host_info = ctypes.c_int()

    def hold(self, values):
        self.operands.append(Matrices(values))
        return self.operands[-1]

    def random(self, m, n, dtype=None):
        return torch.randn(self.batch, m, n, dtype=dtype or self.dtype, device=DEVICE)

    def integers(self, count, dtype=torch.int32):
        return self.hold(torch.full((self.batch, count, 1), -7, dtype=dtype, device=DEVICE))

    def at(self, matrices):
        return matrices.pointers if self.is_batched else matrices.now

    def name(self, real, complex_name=None):
        return self.letter + (complex_name if complex_name and self.dtype.is_complex else real)

    def copies(self, values):
        return self.hold(values.to(DEVICE).expand(self.batch, *values.shape))

    def lu_factors(self, n, pivot_type=torch.int32):
        factors, pivots = torch.linalg.lu_factor(torch.randn(n, n, dtype=self.dtype))
        return self.copies(factors), self.copies(pivots[:, None].to(pivot_type))

    def reflectors(self, m, n):
        a, tau = torch.geqrf(torch.randn(m, n, dtype=self.dtype))
        return self.copies(a), self.copies(tau[:, None])

    def require_product(self, left, right, product):
        """Holds the backward error to 8 max(n, 4) eps. NaN does not pass."""
        norm = torch.linalg.matrix_norm
        bound = 8 * max(*left.shape[-2:], 4) * torch.finfo(self.dtype).eps
        assert (norm(left @ right - product) <= bound * norm(left) * norm(right)).all(), "the residual is too large"

    def require_orthonormal(self, q):
        self.require_product(q.mH, q, torch.eye(q.shape[-1]))


def ends(values):
    """The first and the last item, on the host and in the widest type."""
    values = torch.stack((values[0], values[-1])).cpu()
    return values.to(torch.complex128) if values.is_floating_point() or values.is_complex() else values.int()


def product_of_lu(factors, pivots):
    permutation, lower, upper = torch.lu_unpack(ends(factors), ends(pivots)[..., 0])
    return permutation @ lower, upper


def q_of(a, tau):
    return torch.linalg.householder_product(ends(a), ends(tau)[..., 0])


# Each of these gives a function's name, its arguments after the handle, and a check of its results.


def trsm(p, n, sides, side=LEFT):
    a = p.hold(p.random(n, n).tril() / n + 2 * torch.eye(n, device=DEVICE))
    m, columns = (n, sides) if side == LEFT else (sides, n)
    b, one = p.hold(p.random(m, columns)), torch.ones(1, dtype=p.dtype)
    arguments = [side, LOWER, NO_TRANSPOSE, NON_UNIT, m, columns, one, p.at(a), n, p.at(b), m]

    def check():
        factors = (ends(a.before), ends(b.now))
        p.require_product(*(factors if side == LEFT else factors[::-1]), ends(b.before))

    return "cublas" + p.name("trsmBatched" if p.is_batched else "trsm_v2"), arguments + [p.batch] * p.is_batched, check


def getrf(p, n, m, is_generic=False):
    a, pivots = p.hold(p.random(m, n)), p.integers(min(m, n), torch.int64 if is_generic else torch.int32)

    def check():
        p.require_product(*product_of_lu(a.now, pivots.now), ends(a.before))

    if p.is_batched:
        return "cublas" + p.name("getrfBatched"), [n, a.pointers, n, pivots.now, p.info.now, p.batch], check
    if is_generic:
        shape = [None, c_int64(m), c_int64(n), p.type, a.now, c_int64(m)]
        return "cusolverDnXgetrf", [*shape, pivots.now, p.type, *ROOM, p.info.now], check
    return "cusolverDn" + p.name("getrf"), [m, n, a.now, m, WORK[0], pivots.now, p.info.now], check


def getrs(p, n, sides):
    (a, pivots), b = p.lu_factors(n), p.hold(p.random(n, sides))
    arguments = [NO_TRANSPOSE, n, sides, p.at(a), n, pivots.now, p.at(b), n]

    def check():
        p.require_product(torch.matmul(*product_of_lu(a.before, pivots.before)), ends(b.now), ends(b.before))

    if p.is_batched:
        return "cublas" + p.name("getrsBatched"), [*arguments, p.host_info, p.batch], check
    return "cusolverDn" + p.name("getrs"), [*arguments, p.info.now], check


def getri(p, n, _):
    (a, pivots), c = p.lu_factors(n), p.hold(p.random(n, n))

    def check():
        assert torch.equal(a.now, a.before), "the factors have changed"
        p.require_product(ends(c.now), torch.matmul(*product_of_lu(a.before, pivots.before)), torch.eye(n))

    return "cublas" + p.name("getriBatched"), [n, a.pointers, n, pivots.now, c.pointers, n, p.info.now, p.batch], check


def inverse(p, n, _):
    a, c = p.hold(p.random(n, n)), p.hold(p.random(n, n))
    arguments = [n, a.pointers, n, c.pointers, n, p.info.now, p.batch]
    name = "cublas" + p.name("matinvBatched")
    return name, arguments, lambda: p.require_product(ends(c.now), ends(a.before), torch.eye(n))


def geqrf(p, n, m, is_generic=False):
    a, tau = p.hold(p.random(m, n)), p.hold(p.random(n, 1))

    def check():
        p.require_product(q_of(a.now, tau.now), ends(a.now).triu()[:, :n], ends(a.before))

    if p.is_batched:
        return "cublas" + p.name("geqrfBatched"), [m, n, a.pointers, m, tau.pointers, p.host_info, p.batch], check
    if is_generic:
        shape = [None, c_int64(m), c_int64(n), p.type, a.now, c_int64(m)]
        return "cusolverDnXgeqrf", [*shape, p.type, tau.now, p.type, *ROOM, p.info.now], check
    return "cusolverDn" + p.name("geqrf"), [m, n, a.now, m, tau.now, *WORK, p.info.now], check


def orgqr(p, n, m):
    a, tau = p.reflectors(m, n)
    name, arguments = "cusolverDn" + p.name("orgqr", "ungqr"), [m, n, n, a.now, m, tau.now, *WORK, p.info.now]
    return name, arguments, lambda: p.require_product(q_of(a.before, tau.before).mH, ends(a.now), torch.eye(n))


def ormqr(p, n, sides, side=LEFT):
    m, columns = (n, sides) if side == LEFT else (sides, n)
    (a, tau), c = p.reflectors(n, n), p.hold(p.random(m, columns))
    arguments = [side, NO_TRANSPOSE, m, columns, n, a.now, n, tau.now, c.now, m, *WORK, p.info.now]

    def check():
        factors = (q_of(a.before, tau.before), ends(c.before))
        p.require_product(*(factors if side == LEFT else factors[::-1]), ends(c.now))

    return "cusolverDn" + p.name("ormqr", "unmqr"), arguments, check


def gels(p, n, m):
    a = p.hold(p.random(m, n))
    b = p.hold(a.before.sum(-1, keepdim=True))
    arguments = [NO_TRANSPOSE, m, n, 1, a.pointers, m, b.pointers, m, p.host_info, p.info.now, p.batch]
    name = "cublas" + p.name("gelsBatched")
    return name, arguments, lambda: p.require_product(ends(a.before), ends(b.now)[:, :n], ends(b.before))


def syev(p, n, vectors, is_generic=False):
    half = p.random(n, n)
    a, w = p.hold(half + half.mH), p.hold(p.random(n, 1, p.dtype.to_real()))

    def check():
        values = ends(w.now)[..., 0].real
        expected = torch.linalg.eigvalsh(ends(a.before))
        assert ((values - expected).abs() <= 16 * max(n, 4) * torch.finfo(p.dtype).eps * expected.abs().max()).all()
        if vectors:
            p.require_product(ends(a.before), ends(a.now), ends(a.now) * values[:, None])
            p.require_orthonormal(ends(a.now))

    if is_generic:
        arguments = [None, vectors, LOWER, c_int64(n), p.type, a.now, c_int64(n), p.real_type, w.now, p.type, *ROOM]
        name = "cusolverDnXsyevBatched" if p.is_batched else "cusolverDnXsyevd"
        return name, [*arguments, p.info.now] + [c_int64(p.batch)] * p.is_batched, check
    arguments = [vectors, LOWER, n, a.now, n, w.now, *WORK, p.info.now]
    if p.is_batched:
        return "cusolverDn" + p.name("syevjBatched", "heevjBatched"), [*arguments, JACOBI["Syevj"], p.batch], check
    return "cusolverDn" + p.name("syevd", "heevd"), arguments, check


def gesvd(p, n, m, vectors=VECTORS, is_generic=False):
    a, s = p.hold(p.random(m, n)), p.hold(p.random(n, 1, p.dtype.to_real()))
    u, v, job = p.hold(p.random(m, n)), p.hold(p.random(n, n)), ord("S" if vectors else "N")

    def check():
        values, vh = ends(s.now)[..., 0].real, ends(v.now).mH if p.is_batched else ends(v.now)
        expected = torch.linalg.svdvals(ends(a.before))
        assert ((values - expected).abs() <= 16 * max(m, 4) * torch.finfo(p.dtype).eps * expected.max()).all()
        if vectors:
            p.require_product(ends(u.now) * values[:, None], vh, ends(a.before))
            p.require_orthonormal(ends(u.now))
            p.require_orthonormal(vh.mH)

    if p.is_batched:
        arguments = [vectors, m, n, a.now, m, s.now, u.now, m, v.now, n, *WORK, p.info.now, JACOBI["Gesvdj"], p.batch]
        return "cusolverDn" + p.name("gesvdjBatched"), arguments, check
    if is_generic:
        arguments = [None, job, job, c_int64(m), c_int64(n), p.type, a.now, c_int64(m), p.real_type, s.now]
        factors = [p.type, u.now, c_int64(m), p.type, v.now, c_int64(n)]
        return "cusolverDnXgesvd", [*arguments, *factors, p.type, *ROOM, p.info.now], check
    arguments = [job, job, m, n, a.now, m, s.now, u.now, m, v.now, n, *WORK, ROOM[0], p.info.now]
    return "cusolverDn" + p.name("gesvd"), arguments, check


def single_calls(n):
    yield from ((trsm, n, sides, side) for sides in (1, 8, n, 4096) for side in (LEFT, RIGHT))
    yield from ((getrf, n, n), (getrf, n, n, True), (getrs, n, 1), (getrs, n, 4), (getrs, n, n))
    if n <= 1024:
        yield from ((geqrf, n, n), (orgqr, n, n), (ormqr, n, 1), (ormqr, n, n), (ormqr, n, n, RIGHT))
    if n <= 128:
        yield from ((routine, n, m) for routine in (getrf, geqrf, orgqr) for m in (256, 1024, 4096))
        yield from ((geqrf, n, n, True), (ormqr, n, 4096), (syev, n, VECTORS), (syev, n, 0, True))
        yield from ((gesvd, n, n), (gesvd, n, n, 0, True), (gesvd, n, 512))


def batched_calls(n, batch):
    if n <= 512:
        yield from ((trsm, n, 1), (trsm, n, n), (trsm, n, n, RIGHT), (getrf, n, n), (getrs, n, 1), (getrs, n, n))
        yield from ((trsm, n, 8), (getrs, n, 4))
    if n <= 128 and n * n * batch <= MOST_ENTRIES // 4:
        yield from ((getri, n, n), (geqrf, n, n), (gels, n, n))
        # XsyevBatched needs over a megabyte for each matrix, and does not check that it has it.
        yield from ((syev, n, vectors, True) for vectors in (VECTORS, 0) if batch <= 4096)
    if n <= 32:
        yield from ((inverse, n, n), (syev, n, VECTORS), (gesvd, n, n), (gesvd, n, n, 0))
    if n <= 32 and batch <= 4096:
        yield from ((trsm, n, 512), (geqrf, n, 512), (gels, n, 512))


def all_calls():
    for letter in TYPES:
        for n in ORDERS:
            yield from ((letter, None, call) for call in single_calls(n))
            for batch in (batch for batch in BATCHES if n * n * batch <= MOST_ENTRIES):
                yield from ((letter, batch, call) for call in batched_calls(n, batch))


def as_c(value):
    if isinstance(value, torch.Tensor):
        return c_void_p(value.data_ptr())
    return ctypes.byref(value) if isinstance(value, ctypes.c_int) else value


def microseconds(p, function, arguments):
    """From before the call until its work is done, so the CPU's part counts."""
    for operand in p.operands:
        operand.now.copy_(operand.before)
    p.host_info.value = -7
    torch.cuda.synchronize()
    start = time.perf_counter()
    status = function(*arguments)
    torch.cuda.synchronize()
    elapsed = time.perf_counter() - start
    assert status == 0, f"its status is {status}"
    return 1e6 * elapsed


def checked_time(p, function, handle, arguments, check):
    in_c = [handle, *map(as_c, arguments)]
    times = [microseconds(p, function, in_c)]
    if check:
        check()
        assert not any(value is p.info.now for value in arguments) or not p.info.now.any(), "info is not 0"
        assert not any(value is p.host_info for value in arguments) or not p.host_info.value, "info is not 0"
    while len(times) < 6 and sum(times[1:]) < 3000:
        times.append(microseconds(p, function, in_c))
    return statistics.median(times[1:])


def taken_calls(directory):
    """From the file that runtime/preload/accounts.c keeps."""
    path = Path(directory, "cuda.1")
    return sum(tally[1] for tally in struct.iter_unpack("<48s6q", path.read_bytes()[512:])) if path.exists() else 0


def created(library, name):
    made = c_void_p()
    if getattr(library, name)(ctypes.byref(made)) != 0:
        sys.exit(f"{name} failed")
    return made


def compare(shipped, seconds, tallies):
    global WORK, ROOM, JACOBI
    os.environ["HONE_TALLIES"] = tallies
    work, host_work = torch.empty(WORK_ELEMENTS, dtype=torch.complex128, device=DEVICE), torch.empty(1 << 24)
    WORK, ROOM = [work, WORK_ELEMENTS], [work, c_size_t(work.nbytes), host_work, c_size_t(host_work.nbytes)]
    blas, solver = ctypes.CDLL("libcublas.so.13"), ctypes.CDLL("libcusolver.so.12")
    wrappers = ctypes.CDLL(str(Path(shipped, "lib/libhone-cuda.so").resolve()))
    handles = {blas: created(blas, "cublasCreate_v2"), solver: created(solver, "cusolverDnCreate")}
    JACOBI = {method: created(solver, f"cusolverDnCreate{method}Info") for method in ("Syevj", "Gesvdj")}
    deadline, ratios, wrong = time.monotonic() + seconds, [], 0
    print("function,type,batch,arguments,vendor_us,hone_us,ratio")
    for letter, batch, (routine, *sizes) in all_calls():
        if time.monotonic() > deadline:
            print("The time ran out.", file=sys.stderr)
            break
        p = Problem(letter, batch)
        name, arguments, check = routine(p, *sizes)
        library, before = blas if name.startswith("cublas") else solver, taken_calls(tallies)
        what = f"{name},{letter},{p.batch},{' '.join(str(int(size)) for size in sizes)}"
        check, who = check if sizes[0] <= (MOST_CHECKED if batch else 4 * MOST_CHECKED) else None, "hone"
        try:
            ours = checked_time(p, getattr(wrappers, name), handles[library], arguments, check)
            if taken_calls(tallies) == before:
                continue
            who = "the vendor"
            theirs = checked_time(p, getattr(library, name), handles[library], arguments, check)
        except AssertionError as error:
            print(f"{what}, by {who}: {error}", file=sys.stderr)
            wrong += 1
            continue
        ratios.append(theirs / ours)
        print(f"{what},{theirs:.1f},{ours:.1f},{theirs / ours:.2f}", flush=True)
    losses = sum(ratio < 0.97 for ratio in ratios)
    summary = (
        f"{len(ratios)} calls taken, {wrong} wrong, {losses} slower by over 3%; the lowest ratio is {min(ratios):.2f}"
    )
    print(f"{summary}, and the geometric mean {statistics.geometric_mean(ratios):.2f}", file=sys.stderr)
    return int(wrong > 0)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        print(__doc__, file=sys.stderr)
        sys.exit(2)
    torch.manual_seed(1)
    with tempfile.TemporaryDirectory() as directory:
        sys.exit(compare(sys.argv[1], float(sys.argv[2]) if sys.argv[2:] else float("inf"), directory))
