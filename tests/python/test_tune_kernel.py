"""tune_kernel and run_kernel from end to end, on the host executor."""

import ctypes
import json
import math
import sqlite3
import subprocess
from pathlib import Path

import numpy as np
import pytest
from hone._program import find_program
from hone.tuning import TuningError, file_utils, run_kernel, tune_kernel, util

pytestmark = pytest.mark.filterwarnings("ignore:hone ran the kernel on its host executor")

N = 200

ADD = """
#ifndef fault
#define fault 0
#endif
__global__ void add(float *c, const float *a, float *b, int n) {
    int i = blockIdx.x * block_size_x + threadIdx.x;
    if (i < n || fault == 1)
        c[i] = i >= n ? 0 : a[i] + b[i] + (fault == 2 && a[i] == 1000.5f);
#if fault == 3
    this is no code;
#endif
}
"""


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def vectors(seed=0):
    """One number of `a` is one that no random input would have."""
    a, b = np.random.default_rng(seed).standard_normal((2, N), np.float32)
    a[77] = 1000.5
    return [np.zeros(N, np.float32), a, b, np.int32(N)], [a + b, None, None, None]


def tune(*arguments, **options):
    return tune_kernel(*arguments, **{"device": "host", "quiet": True, "iterations": 1} | options)


def hone(*words):
    return subprocess.run([find_program(), *words], check=True, capture_output=True, text=True).stdout


def statuses(results, name):
    return {result[name]: result["status"] for result in results}


def test_it_times_the_right_rejects_the_wrong_and_stores_both(capsys):
    arguments, answer = vectors()
    parameters = {"block_size_x": [32, 64, 2048], "fault": np.arange(4)}
    metrics = {"GB/s": f"{12 * N} / time / 1e6", "double": lambda p: 2 * p["GB/s"]}
    with pytest.warns(UserWarning, match="rejected 2 of 5 configurations, such as block_size_x=32, fault=1"):
        results, env = tune(
            *("add", ADD, N, arguments, parameters),
            restrictions=["fault == 0 or block_size_x == 32"],
            answer=answer,
            metrics=metrics,
            quiet=False,
        )
    assert [(one["block_size_x"], one["fault"], one["status"], one.get("__error__")) for one in results] == [
        (32, 0, "passed", None),
        (32, 1, "out_of_bounds", "RuntimeFailedConfig"),
        (32, 2, "inaccurate", "RuntimeFailedConfig"),
        (32, 3, "compile_error", "CompilationFailedConfig"),
        (64, 0, "passed", None),
    ]
    assert "`argument0` at row 77" in results[2]["detail"]
    assert results[2]["time"] == math.inf
    assert not arguments[0].any()

    best = env["best_config"]
    assert (best["fault"], best["gate"]) == (0, "passed")
    assert best["double"] == pytest.approx(24 * N / best["time"] / 1e6)
    assert util.get_best_config(results, "GB/s", True) is min(results, key=lambda result: result["time"])
    with sqlite3.connect("hone.db") as database:
        assert database.execute("SELECT variant, time_us / 1000 FROM winners").fetchall() == [
            (best["variant"], pytest.approx(best["time"]))
        ]
        assert database.execute("SELECT count(*) FROM failures WHERE routine = 'add'").fetchone() == (3,)
    printed = capsys.readouterr().out
    assert "block_size_x=32, fault=2: inaccurate" in printed
    assert f"OBJECTIVE time:\nblock_size_x={best['block_size_x']}, fault=0, time=" in printed

    json.dumps([results, env])
    file_utils.store_output_file("out/add-H100", results, parameters)
    file_utils.store_metadata_file("out/machine.json")
    assert "host" in json.loads(Path("out/machine.json").read_text())["metadata"]["environment"]["device_query"]
    hone("import", "out/add-H100.json", "--db", "other.db")
    rows = json.loads(hone("sql", "SELECT status, time_us FROM results", "--db", "other.db", "--format", "json"))
    assert sorted(row["status"] for row in rows) == ["compile_error", "inaccurate", "inaccurate", "passed", "passed"]
    assert pytest.approx(1000 * best["time"]) in [row["time_us"] for row in rows]


def test_the_winner_ships_and_results_are_those_of_the_present_call():
    def tune_once(size, seed):
        arguments, answer = vectors(seed)
        options = {"answer": answer if size == N else None, "folder": "kept", "database": "my db.db", "routine": "plus"}
        arguments[3] = np.int32(size)
        return tune("add", ADD, size, arguments, {"block_size_x": [32]}, **options)

    first, _ = tune_once(N, 0)
    other, _ = tune_once(N // 2, 1)
    again, env = tune_once(N, 0)
    assert len(other) == 1
    assert other[0]["variant"] != first[0]["variant"]
    assert again == first

    hone("ship", "--family", env["family"], "--db", env["database"], "--targets", "host")
    assert first[0]["variant"] in Path("dist/share/hone/manifest.json").read_text()
    library, handle = ctypes.CDLL("dist/lib/libhone.so"), ctypes.c_void_p()
    assert library.hone_create_on(ctypes.byref(handle), b"host") == 0
    (c, a, b, _), (expected, *_) = vectors(2)
    a, b = a.copy(), b.copy()
    assert library.hone_splus(handle, ctypes.c_int64(N), *(ctypes.c_void_p(x.ctypes.data) for x in (c, a, b))) == 0
    library.hone_destroy(handle)
    np.testing.assert_array_equal(c, expected)


def test_a_race_that_gives_the_right_answer_is_no_winner():
    source = "__global__ void count(int *bins, const int *x) { bins[x[threadIdx.x]] += 1; }"
    arguments = [np.zeros(4, np.int32), np.arange(32, dtype=np.int32) % 4]
    with pytest.raises(TuningError, match=r"none of 1 configurations.*race: .*kernel.cu:1") as caught:
        tune("count", source, 32, arguments, {"block_size_x": [32]}, answer=[np.full(4, 8), None])
    assert statuses(caught.value.results, "block_size_x") == {32: "race"}


@pytest.mark.filterwarnings("ignore:hone rejected")
def test_atol_bounds_the_distance_from_the_baseline_and_a_built_in_name_is_no_obstacle():
    source = "__global__ void dot(double *y, double scale) { y[threadIdx.x] = scale * threadIdx.x + error; }"
    parameters = {"block_size_x": [64], "error": [0.09, 0.0, 0.11, 0.5]}
    arguments = [np.zeros(64), np.float64(2)]
    too_much = {"size": "1 << 20 if error == 0.5 else 0"}
    with pytest.warns(UserWarning, match="must be the baseline's"):
        results, env = tune(
            "dot", source, 64, arguments, parameters, atol=0.1, baseline={"error": 0}, smem_args=too_much
        )
    assert statuses(results, "error") == {0.09: "passed", 0.0: "passed", 0.11: "inaccurate"}
    assert env["routine"] == "dot_kernel"


SUMS = """
__global__ void sums(float *partial, const float *x, int n) {
    for (int i = blockIdx.x * block_size_x + threadIdx.x; i < n - missed; i += grid_size_x * block_size_x)
        atomicAdd(&partial[blockIdx.x], x[i]);
}
"""


@pytest.mark.filterwarnings("ignore:hone rejected")
def test_verify_judges_results_that_differ_between_configurations_and_another_objective_is_gated():
    x = np.random.default_rng(0).uniform(1, 2, N).astype(np.float32)

    def verify(answer, results, atol):
        assert results[1:] == [None, None]
        return np.isclose(results[0].sum(), answer[0], atol=atol)

    results, env = tune(
        *("sums", SUMS, "blocks", [np.zeros(4, np.float32), x, np.int32(N)]),
        {"block_size_x": [32], "blocks": [1, 4], "missed": [0, 1]},
        grid_div_x=[],
        restrictions=lambda blocks, missed: blocks > missed,
        answer=[x.sum(), None, None],
        verify=verify,
        metrics={"slowness": "time"},
        objective="slowness",
        objective_higher_is_better=True,
        folder="kept",
    )
    assert [result["status"] for result in results] == ["passed", "passed", "inaccurate"]
    assert "`verify` refuses" in results[2]["detail"]
    assert env["best_config"]["gate"] == "passed"
    assert env["best_config"]["status"] == "passed"

    Path("hone.db").unlink()
    assert "Shipped" in hone("ship", "--family", env["family"])
    with pytest.raises(subprocess.CalledProcessError) as caught:
        hone("verify", "--family", env["family"], "--device", "host")
    assert "only while tune_kernel runs" in caught.value.stderr


def test_an_exception_in_verify_ends_the_run():
    def verify(answer, results):
        raise KeyError("from verify")

    with pytest.raises(KeyError, match="from verify"):
        tune("add", ADD, N, vectors()[0], {"block_size_x": [32]}, verify=verify)


def test_generated_sources_a_first_configuration_that_does_not_compile_and_max_fevals():
    def generate(p):
        assert p["fault"] != 2
        return ADD.replace("fault", str(p["fault"])).replace(f"#ifndef {p['fault']}", "#if 0")

    arguments, answer = vectors()
    results, env = tune(
        *("add", generate, lambda p: (N, 1), arguments, {"fault": [3, 2, 0], "block_size_x": range(32, 1025, 32)}),
        restrictions=[lambda p: p["fault"] != 2],
        answer=answer,
        strategy="bayes_opt",
        strategy_options={"max_fevals": 3},
    )
    assert len(results) == 3
    assert env["best_config"]["fault"] == 0
    assert {(one["fault"], one["status"]) for one in results} == {(3, "compile_error"), (0, "passed")}


def test_files_templates_constants_shared_memory_and_text_that_looks_like_lua():
    Path("my dir").mkdir()
    Path("my dir/weights.h").write_text("__constant__ float weights[2];\n")
    Path("my dir/a]] b.cu").write_text("""
#include "weights.h"
namespace space {
template <typename T> __global__ void flip(T *y, const T *x) {
    extern __shared__ float line[];
    const int row = blockIdx.y * ROWS + threadIdx.y, place = threadIdx.y * 8 + threadIdx.x;
    line[place] = x[row * 8 + threadIdx.x];
    __syncthreads();
    y[row * 8 + threadIdx.x] = weights[1] * line[place ^ 7] + OFFSET + sizeof TEXT;
}
}""")
    x, text = np.arange(48, dtype=np.float32).reshape(6, 8), '"]] ) } error(1) -- é"'
    results = run_kernel(
        *("space::flip<T>", [Path("my dir/a]] b.cu"), "my dir/weights.h"], (8, 6), [np.zeros_like(x), x]),
        {"columns": 8, "rows": 2, "T": "float", "words": text},
        block_size_names=["columns", "rows"],
        smem_args={"size": "4 * columns * rows"},
        cmem_args={"weights": np.float32([2, 3])},
        defines={"ROWS": "rows", "TEXT": lambda p: p["words"]},
        compiler_options=["-D", "OFFSET=5", "-std=c++11", "-O3"],
        device="host",
    )
    np.testing.assert_array_equal(results[0], 3 * x[:, ::-1] + 5 + len(text.encode()) - 1)
    np.testing.assert_array_equal(results[1], x)


def test_every_kind_of_argument_reaches_the_kernel_and_comes_back():
    torch = pytest.importorskip("torch")
    source = """
#include <cuda_bf16.h>
#include <cuda_fp16.h>
struct Pair { int whole; float part; };
__global__ void mix(double *seen, float2 *z, __nv_bfloat16 *b, Pair *pairs, bool *flags, short *columns, float *none,
                    __half h, unsigned long long big, signed char small, bool truth, float2 w, float low) {
    const double all[] = {__half2float(h), (double)(big >> 60), (double)small, (double)truth, w.y, low, (double)!none};
    for (int i = 0; i < 7; i++) seen[i] = all[i];
    z[1].y += 1, b[1] = __float2bfloat16(2 * __bfloat162float(b[1])), pairs[1].part += pairs[0].whole;
    flags[1] = !flags[1], columns[1] = -columns[1];
}"""
    arrays = [
        torch.zeros(7, dtype=torch.float64, requires_grad=True),
        np.complex64([1, 0, 2j, 0])[::2],
        torch.tensor([1, 1.5], dtype=torch.bfloat16),
        np.array([(3, 0), (0, 0.5)], [("whole", "i4"), ("part", "f4")]),
        np.zeros(2, bool),
        np.array([[1, 2], [3, 4]], ">i2", order="F"),
        np.zeros(0, np.float32),
    ]
    scalars = [np.float16(0.5), np.uint64(15 << 60), np.int8(-3), True, np.complex64(1 + 4j), np.float32(-np.inf)]
    seen, z, b, pairs, flags, columns, none, *rest = run_kernel(
        "mix", source, 1, arrays + scalars, {"block_size_x": 1}, device="host"
    )
    assert seen.tolist() == [0.5, 15, -3, 1, 4, -math.inf, 1]
    assert (z.tolist(), b.tolist(), b.dtype) == ([1, 3j], [1, 3], torch.bfloat16)
    assert (pairs.tolist(), flags.tolist()) == ([(3, 0), (0, 3.5)], [False, True])
    assert (columns.tolist(), none.size, rest) == ([[1, 2], [-3, 4]], 0, scalars)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"params": {"block_size_x": 32, "fault": 3}}, r"fault=3: compile_error: (.|\n)*kernel.cu:10"),
        ({"params": {"block_size_x": 32, "fault": 1}}, "fault=1: out_of_bounds"),
        ({"arguments": [*vectors()[0][:3], np.int64(N)]}, "declares argument 4 as an 8-byte integer"),
        ({"compiler_options": ["-Xcompiler=-fplugin=x"]}, "-Xcompiler=-fplugin=x is not among the flags"),
        ({"kernel_name": 'add"; error(1) --'}, "the name of a __global__ function"),
        ({"kernel_name": "ad"}, "kernel_source does not mention ad"),
        ({"device": "--help"}, "--help"),
    ],
)
def test_a_kernel_that_cannot_run_says_why(change, message):
    usual = {"kernel_name": "add", "arguments": vectors()[0], "params": {"block_size_x": 32}, "device": "host"}
    with pytest.raises(TuningError, match=message):
        run_kernel(kernel_source=ADD, problem_size=N, **usual | change)


def test_the_command_takes_a_number_of_candidates_and_of_samples():
    def rows(evaluations):
        search = ["--shard", "1/1", "--evaluations", evaluations, "--iters", "3", "--results", "rows.json"]
        hone("tune", "asum", "--device", "host", "--type", "s", "--shape", "n=1024,batch=1", *search)
        return json.loads(Path("rows.json").read_text())

    fewer, more = rows("5"), rows("6")
    assert (len(fewer), len(more)) == (5, 6)
    assert {row["variant"] for row in fewer} < {row["variant"] for row in more}
    assert max(row["samples"] for row in more) == 3
    assert not any(row["is_winner"] for row in more)
