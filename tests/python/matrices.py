"""Seeded inputs, and the measure of a result's error."""

import numpy as np

TYPES = (np.float32, np.float64, np.complex64, np.complex128)


def random(dtype, *shape, seed=0):
    generator = np.random.default_rng([seed, *shape])
    parts = generator.uniform(-1, 1, (2, *shape))
    return np.asarray(parts[0] + 1j * parts[1] if np.dtype(dtype).kind == "c" else parts[0]).astype(dtype)


def adjoint(a):
    return a.conj().swapaxes(-1, -2)


def well_conditioned(dtype, *shape):
    """Its largest entries are off the diagonal, so that it needs pivoting."""
    m, n = shape[-2:]
    return (random(dtype, *shape) + max(m, n) * np.eye(m, n)[::-1]).astype(dtype)


def definite(dtype, *shape):
    root = random(dtype, *shape)
    return (root @ adjoint(root) + shape[-1] * np.eye(shape[-1])).astype(dtype)


def assert_same(actual, expected):
    """In kind, type and shape, and to within the rounding errors of a small, well-conditioned problem."""
    assert (type(actual), actual.dtype, actual.shape) == (type(expected), expected.dtype, expected.shape)
    scale = np.abs(expected).max(initial=1)
    np.testing.assert_allclose(actual, expected, rtol=0, atol=100 * np.finfo(expected.dtype).eps * scale)


def assert_orthonormal(columns):
    products = adjoint(columns) @ columns
    assert_same(products, np.broadcast_to(np.eye(columns.shape[-1], dtype=columns.dtype), products.shape))
