"""hone.load, on a user's family and on the built-in ones."""

import os
import pathlib
import shutil
import subprocess
import sys

import hone
import numpy as np
import pytest
from hone._library import default_library
from matrices import assert_same, definite, random

ON_HOST = default_library().device(None).name == "host"


def ship(out, *options):
    family = pathlib.Path(os.environ["HONE_SOURCE"], "examples/multiply/multiply.lua")
    target = "host" if ON_HOST else "sm_90"
    words = ["ship", "--family", family, "--targets", target, "--cache", os.environ["HONE_CACHE"], "--out", out]
    subprocess.run([os.environ["HONE_PROGRAM"], *words, *options], check=True, capture_output=True)
    return out


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    return ship(tmp_path_factory.mktemp("shipped") / "my dist")


@pytest.fixture(scope="module")
def multiply(tree):
    return hone.load(tree).multiply


@pytest.fixture(scope="module")
def built_in():
    return hone.load(default_library().path)


def operands():
    return random(np.float32, 5, 7), random(np.float32, 7, 3), np.zeros((5, 3), np.float32)


def test_a_family_takes_its_c_functions_parameters(multiply):
    a, b, c = operands()
    multiply(5, 3, 7, 1.5, a, b, c)
    assert_same(c, 1.5 * a @ b)
    multiply(5, 3, 7, c=c, b=b, a=a, alpha=-2)
    assert_same(c, -2 * a @ b)
    assert repr(multiply) == "<hone routine multiply(m, n, k, alpha, a, b, c)>"


def test_a_library_a_pack_and_a_folder_of_packs_load_too(tree, tmp_path):
    pack = next(ship(tmp_path / "packs", "--pack-only").glob("*.pack"))
    for path in (tree / "lib/libhone.so", pack, pack.parent):
        a, b, c = operands()
        hone.load(str(path)).multiply(5, 3, 7, 1, a, b, c)
        assert_same(c, a @ b)


def test_a_trace_that_is_written_at_exit_has_the_calls(tree, tmp_path):
    program = (
        "import sys, hone, numpy; a = numpy.ones(4, 'f'); hone.load(sys.argv[1]).multiply(2, 2, 1, 1, a, a, 0 * a)"
    )
    subprocess.run(
        [sys.executable, "-c", program, tree], env=os.environ | {"HONE_TRACE": tmp_path / "calls"}, check=True
    )
    assert "routine=multiply type=s m=2 n=2 k=1 calls=1" in (tmp_path / "calls").read_text()


def frozen(a):
    a.flags.writeable = False
    return a


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"m": 6}, ValueError, "a must have 168 bytes, but it has 140"),
        ({"n": -1}, ValueError, "n is -1"),
        ({"k": 2.0}, TypeError, "k must be a whole number"),
        ({"k": 2**40}, ValueError, "k is 1099511627776"),
        ({"alpha": "1"}, TypeError, "alpha must be a number"),
        ({"b": np.ones((7, 3))}, TypeError, "takes float32 for b, not float64"),
        ({"b": np.ones((7, 6), np.float32)[:, ::2]}, ValueError, "b must be contiguous"),
        ({"b": np.ones((7, 3), np.float32)[::-1]}, ValueError, "b must be contiguous"),
        ({"b": [1, 2]}, TypeError, "b must be an array"),
        ({"b": None}, ValueError, "b is NULL"),
        ({"c": frozen(np.zeros((5, 3), np.float32))}, ValueError, "read-only"),
        ({"d": 1}, TypeError, r"takes \(m, n, k, alpha, a, b, c\)"),
    ],
)
def test_a_bad_argument_is_named_and_nothing_is_written(multiply, change, error, message):
    a, b, c = operands()
    with pytest.raises(error, match=message):
        multiply(**{"m": 5, "n": 3, "k": 7, "alpha": 1, "a": a, "b": b, "c": c} | change)
    assert not c.any()


def test_what_cannot_be_loaded_is_named(tree, tmp_path):
    with pytest.raises(AttributeError, match="has no routine blur; it has multiply"):
        hone.load(tree).blur  # noqa: B018
    with pytest.raises(FileNotFoundError, match=r"neither libhone\.so\.0 nor a pack"):
        hone.load(tmp_path)
    with pytest.raises(ValueError, match="neither a shared library nor a pack"):
        hone.load(tree / "include/hone.h")
    whole = (tree / "lib/libhone.so.0").read_bytes()
    (tmp_path / "cut.so").write_bytes(whole[: whole.index(b"HONE_LINKED_PACK") + 5000])
    with pytest.raises(RuntimeError, match="cut short"):
        hone.load(tmp_path / "cut.so")


def test_a_loaded_tree_may_be_shipped_again(tree, tmp_path):
    copy = shutil.copytree(tree, tmp_path / "dist", symlinks=True)
    earlier = hone.load(copy)
    ship(copy)
    for library in (earlier, hone.load(copy)):
        a, b, c = operands()
        library.multiply(5, 3, 7, 1, a, b, c)
        assert_same(c, a @ b)


def test_a_built_in_routine_has_both_forms_and_its_type_from_the_arrays(built_in):
    a, info = definite(np.complex128, 3, 4, 4), np.full(3, -1, np.int32)
    factors, one = a.copy(), a[0].copy(order="F")
    built_in.potrf("upper", 4, factors, 4, 16, info, 3)
    assert_same(np.tril(factors), np.linalg.cholesky(a))
    assert not info.any()
    built_in.potrf("HONE_LOWER", 4, one, 4, info)
    assert_same(np.tril(one), np.linalg.cholesky(a[0]))
    with pytest.raises(ValueError, match="uplo is 'both'; expected HONE_LOWER or HONE_UPPER"):
        built_in.potrf("both", 4, one, 4, info)
    with pytest.raises(ValueError, match="info must have 16 bytes"):
        built_in.potrf("lower", 2, factors, 2, 4, info, 4)


def test_a_copy_gets_its_type_from_the_arrays_though_two_types_have_one_size(built_in):
    for dtype in (np.float64, np.complex64):
        a, b = random(dtype, 3, 3), np.zeros((3, 3), dtype)
        built_in.matcopy("all", "conjugate_transpose", 3, 3, a, 3, b, 3)
        assert np.array_equal(b, a.conj().T)


def test_the_conversions_are_left_out(built_in):
    assert {"dense2sparse", "sparse2dense", "rotg"} & set(dir(built_in)) == {"rotg"}


def test_scalars_by_pointer_are_numbers_or_arrays(built_in):
    a, c = random(np.float64, 3, 3), np.ones((3, 3))
    built_in.gemm("no_transpose", "transpose", 3, 3, 3, 2, a, 3, a, 3, -1, c, 3)
    assert_same(c, 2 * a.T @ a - 1)
    result = np.zeros(1)
    built_in.asum(5, a, 2, result)
    assert_same(result, np.abs(a.reshape(-1)[::2]).sum(keepdims=True))
    with pytest.raises(TypeError, match="alpha and beta must all be arrays, or all be numbers"):
        built_in.gemm("transpose", "transpose", 3, 3, 3, result, a, 3, a, 3, 0, c, 3)
