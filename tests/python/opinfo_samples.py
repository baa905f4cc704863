"""Runs PyTorch's own samples of the operators, and saves what comes out. It knows nothing of hone.

usage: opinfo_samples.py DEVICE DTYPES RESULTS [EARLIER_RESULTS]

PyTorch makes its samples with these very operators, so a second run takes the inputs of the first.
"""

import importlib.util
import sys
import types
import unittest
import warnings

import torch
from torch.autograd import forward_ad

# PyTorch's test helpers derive a class from this package's, which the samples never use.
if not importlib.util.find_spec("expecttest"):
    sys.modules["expecttest"] = types.ModuleType("expecttest")
    sys.modules["expecttest"].TestCase = unittest.TestCase

from torch.testing._internal.common_methods_invocations import op_db

NAMES = ["cholesky_solve", "cholesky_inverse"] + [
    "linalg." + name
    for name in (
        *("cholesky", "cholesky_ex", "solve_triangular", "lu_factor", "lu_factor_ex", "solve", "solve_ex", "inv"),
        *("inv_ex", "det", "slogdet", "qr", "lstsq", "eigh", "eigvalsh", "svd", "svdvals"),
    )
]


def tensors_in(value):
    return [x for x in torch.utils._pytree.tree_leaves(value) if isinstance(x, torch.Tensor)]


def noise_like(tensor, seed):
    noise = torch.randn(tensor.shape, dtype=tensor.dtype, generator=torch.Generator().manual_seed(seed))
    return noise.to(tensor.device)


def call(op, sample, inputs):
    given = iter(inputs)
    first, *rest = torch.utils._pytree.tree_map_only(torch.Tensor, lambda _: next(given), [sample.input, *sample.args])
    return op(first, *rest, **sample.kwargs)


def unique_parts(op, sample, outputs):
    """Without the vectors' phases, and without those that only complete a basis."""
    if op.name == "linalg.svd":
        u, values, vh = outputs
        k = values.shape[-1]
        return [u[..., :k].abs(), values, vh[..., :k, :].abs(), u[..., :k] * values[..., None, :] @ vh[..., :k, :]]
    if op.name == "linalg.eigh":
        values, vectors = outputs
        return [values, vectors.abs(), vectors * values[..., None, :] @ vectors.mH]
    return tensors_in(outputs)


def gradients(op, sample, inputs):
    inputs = [x.detach().requires_grad_() for x in inputs]
    outputs = [x for x in tensors_in(sample.output_process_fn_grad(call(op, sample, inputs))) if x.requires_grad]
    return torch.autograd.grad(outputs, inputs, [noise_like(x, 1) for x in outputs], allow_unused=True)


def tangents(op, sample, inputs):
    with forward_ad.dual_level():
        duals = [forward_ad.make_dual(x.clone(), noise_like(x, 2)) for x in inputs]
        if op.name in ("linalg.eigh", "linalg.eigvalsh", "linalg.cholesky", "linalg.cholesky_ex"):
            duals = [(duals[0] + duals[0].mH) / 2]
        outputs = tensors_in(sample.output_process_fn_grad(call(op, sample, duals)))
        return [forward_ad.unpack_dual(x).tangent for x in outputs]


def attempt(function, *arguments):
    try:
        return [x.detach().cpu().clone() for x in tensors_in(function(*arguments))]
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def results_of(op, sample, inputs, *, is_reference):
    try:
        outputs = call(op, sample, inputs)
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}
    layouts = str([(x.shape, x.stride(), x.dtype, x.device) for x in tensors_in(outputs)])
    # cuBLAS chooses complex pivots by another rule than LAPACK, and either gives valid factors.
    if is_reference and "lu_factor" in op.name and inputs[0].is_complex() and sample.kwargs.get("pivot", True):
        inputs = [x.cpu() for x in inputs]
        outputs = call(op, sample, inputs)
    return {
        "layouts": layouts,
        "values": attempt(unique_parts, op, sample, outputs),
        "gradients": attempt(gradients, op, sample, inputs),
        "tangents": attempt(tangents, op, sample, inputs),
    }


def main(device, dtypes, path, earlier_path=None):
    warnings.simplefilter("ignore")
    earlier, saved = earlier_path and torch.load(earlier_path), {}
    for op in (op for op in op_db if op.name in NAMES):
        for dtype in (getattr(torch, name) for name in dtypes.split(",")):
            samples = list(op.sample_inputs(device, dtype, requires_grad=True))
            samples += [error.sample_input for error in op.error_inputs(device)] if op.error_inputs_func else []
            for number, sample in enumerate(samples):
                name = f"{op.full_name} in {dtype}, sample {number}"
                inputs = (
                    earlier[name]["inputs"]
                    if earlier
                    else [x.detach() for x in tensors_in([sample.input, sample.args])]
                )
                saved[name] = {"inputs": inputs, **results_of(op, sample, inputs, is_reference=not earlier)}
    torch.save(saved, path)


if __name__ == "__main__":
    main(*sys.argv[1:])
