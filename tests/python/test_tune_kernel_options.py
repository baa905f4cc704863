"""What tune_kernel makes of its options before any kernel runs, and how the program is found."""

import itertools
import signal
import subprocess
import sys

import numpy as np
import pytest
from hone._program import find_program
from hone.tuning import compiler_options, formulas, launch, options, tune_kernel
from hone.tuning.arguments import Array
from hone.tuning.space import Space
from hypothesis import given, settings
from hypothesis import strategies as st

X = np.ones(8, np.float32)
USUAL = {
    "kernel_name": "k",
    "kernel_source": "__global__ void k(float *x, int *y) {}",
    "problem_size": 8,
    "arguments": [X, np.ones(8, np.int32)],
    "tune_params": {"block_size_x": [32, 64]},
}


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"observers": [1], "texmem_args": {"t": X}}, NotImplementedError, "options texmem_args .*, observers"),
        ({"simulation_mode": True}, NotImplementedError, "simulation_mode"),
        ({"lang": "OpenCL"}, NotImplementedError, "lang='OpenCL'"),
        ({"strategy": object()}, NotImplementedError, "strategy"),
        ({"kernel_source": "missing.cu"}, FileNotFoundError, "missing.cu"),
        ({"kernel_source": []}, TypeError, "kernel_source has None"),
        ({"kernel_source": lambda p: None}, TypeError, "kernel_source gives NoneType"),
        ({"arguments": [X, 3]}, TypeError, r"arguments\[1\] is of the type int"),
        ({"arguments": [np.array(["a"])]}, TypeError, r"arguments\[0\] has the dtype <U1"),
        ({"arguments": [np.int32(1)]}, ValueError, "no array"),
        ({"tune_params": {"block_size_x": 32}}, TypeError, "expected a list of values"),
        ({"tune_params": {"block_size_x": []}}, ValueError, "no values"),
        ({"tune_params": {"block_size_x": [0, 32]}}, ValueError, "block_size_x gives 0"),
        ({"tune_params": {"block_size_x": [2048]}}, ValueError, "at most 1,024 threads"),
        ({"tune_params": {"a": [1, "1"]}}, ValueError, "the same in C"),
        ({"tune_params": {"time": [1]}}, ValueError, "cannot be called time"),
        ({"restrictions": ["block_size_x > 64"]}, ValueError, "no configuration meets"),
        ({"restrictions": ["tile > 1"]}, ValueError, "restrictions has 'tile > 1', but name 'tile'"),
        ({"restrictions": ["1 +"]}, ValueError, "not a Python expression"),
        ({"restrictions": lambda a, b: True}, TypeError, "named after parameters"),
        ({"problem_size": (1, 1, 1, 1)}, ValueError, "one to three sizes"),
        ({"problem_size": -1}, ValueError, "problem_size gives -1"),
        ({"grid_div_x": ["block_size_x / 64"]}, ValueError, "grid_div_x gives 0.5"),
        ({"smem_args": {"bytes": 4}}, ValueError, "only 'size'"),
        ({"compiler_options": "-O3"}, TypeError, "a list of strings"),
        ({"answer": [X]}, ValueError, "a list of 2 entries"),
        ({"answer": [X[:4], None]}, ValueError, r"answer\[0\] has 4 elements"),
        ({"answer": [X * 1j, None]}, TypeError, r"answer\[0\] has the dtype complex64"),
        ({"answer": [None, X / 2]}, ValueError, r"answer\[1\] has numbers that .* int32"),
        ({"atol": -1}, ValueError, "atol is -1"),
        ({"objective": "energy"}, ValueError, "one of the metrics"),
        ({"metrics": {"m": "time"}, "objective": "m"}, ValueError, "needs objective_higher_is_better"),
        ({"budget": 5, "strategy_options": {"time_limit": 5}}, ValueError, "not both"),
        ({"baseline": {"block_size_x": 16}}, ValueError, "block_size_x=16, which is not in tune_params"),
        ({"device": 99}, ValueError, "no device=99"),
        ({"folder": "."}, FileExistsError, "files that tune_kernel did not write"),
        ({"log": 10}, UserWarning, "does not use log"),
        ({"strategy": "pso"}, UserWarning, "strategy='pso'"),
        ({"strategy_options": {"popsize": 9}}, UserWarning, "popsize"),
        ({"cache": "old.json"}, UserWarning, "cache file old.json; it keeps its results in old.db"),
        ({"compiler_options": ["-arch", "sm_52"]}, UserWarning, "-arch=sm_52"),
        ({"tune_params": {"a": range(100), "b": range(100)}}, UserWarning, "of 10,000 combinations"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_mistake_or_a_lacking_option_is_named(change, error, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "kernel.cu").write_text("the user's own")
    with pytest.raises(error, match=message):
        tune_kernel(**USUAL | change)
    assert [path.name for path in tmp_path.iterdir()] == ["kernel.cu"]


def restricted(parameters, restrictions):
    space = Space(parameters)
    for restriction in formulas.of_restrictions(restrictions, space.values):
        space.restrict(restriction, "a restriction")
    return space


@settings(database=None, deadline=None)
@given(st.lists(st.lists(st.integers(0, 6), min_size=1, max_size=4, unique=True), min_size=4, max_size=4))
def test_tables_allow_just_what_the_restrictions_do(lists):
    restrictions = [
        lambda p: p["c"] < 4 if p["a"] % 2 else p["d"] != p["b"],
        "b > 0",
        lambda d, b: d % b != 1,
        "any(a + i > 2 for i in range(c))",
        lambda **p: sum(p.values()) != 9,
    ]
    expected = [
        (a, b, c, d)
        for a, b, c, d in itertools.product(*lists)
        if (c < 4 if a % 2 else d != b) and b > 0 and d % b != 1 and c > 0 and a + c > 3 and a + b + c + d != 9
    ]
    space = restricted(dict(zip("abcd", lists, strict=True)), restrictions)
    assert [tuple(one.values()) for one in space.configurations()] == expected
    assert [tuple(one.values()) for one in space.configurations(backwards=True)] == expected[::-1]


def test_a_huge_space_needs_only_the_parameters_that_are_read():
    space = restricted({name: range(100) for name in "abcdefgh"}, lambda p: p["b"] == 2 * p["g"] + 1)
    assert [(table.names, len(table.entries)) for table in space.restrictions] == [(("b", "g"), 50)]
    with pytest.raises(ValueError, match="100,000,000 combinations of a, b, c, d"):
        space.restrict(formulas.of("a + b + c + d", "restrictions"), "a restriction")


@pytest.mark.parametrize(
    ("problem_size", "divisors", "grid"),
    [
        (np.int32(1000), (None, None, None), [32, 1, 1]),
        ((1000, "10 * tile", 3), (None, None, None), [32, 15, 3]),
        (lambda p: (100 * p["tile"], 5), ([], ["tile"], None), [300, 2, 1]),
        ((1000, 7), (["BLOCK_SIZE_X / tile", 2], lambda p: p["tile"], 4), [50, 3, 1]),
    ],
)
def test_the_grid_follows_kernel_tuners_rules(problem_size, divisors, grid):
    values = {"BLOCK_SIZE_X": 32, "block_size_y": 2, "tile": 3}
    found = launch.read(Space({name: [value] for name, value in values.items()}), problem_size, divisors, None, None)
    assert [table.at(values) for table in found.block] == [32, 2, 1]
    assert [table.at(values) for table in found.grid] == grid


def test_compiler_options_are_sorted_in_each_spelling(tmp_path):
    words = ["-DA", "-D B=x y", "-I", str(tmp_path), "-Imissing", "--std=c++20", "-maxrregcount", "32", "-O3"]
    assert compiler_options.read(words) == compiler_options.CompilerOptions(
        {"A": "1", "B": "x y"}, [tmp_path], ["-std=c++20", "-maxrregcount=32", "-O3"]
    )


def test_a_time_limit_is_a_budget_and_only_brute_force_is_exhaustive():
    space = Space({"a": [1, 2]})
    assert options.search_words(space, None, {"time_limit": 2.5}, None) == ["--evaluations=5000", "--budget=2.5s"]
    assert options.search_words(space, "bayes_opt", None, "10m") == ["--budget=10m"]


def test_an_answer_is_laid_out_as_its_argument_and_rounded_to_its_type():
    torch = pytest.importorskip("torch")
    columns = Array("x", np.zeros((2, 3), np.float32, order="F"), "x")
    assert columns.expected_words(np.arange(6.0), "answer").tolist() == [0, 3, 1, 4, 2, 5]
    values = torch.tensor([1.00390625, 1.01171875, -3.3, float("inf"), 3.4e38])
    halves = Array("x", torch.zeros(5, dtype=torch.bfloat16), "x")
    assert halves.like_given(halves.expected_words(values, "answer")).tolist() == values.bfloat16().tolist()


def test_the_module_becomes_the_program_and_a_missing_one_is_named(tmp_path, monkeypatch):
    def run(*command):
        return subprocess.run(command, capture_output=True, text=True, check=False)

    assert run(sys.executable, "-m", "hone", "--version").stdout == run(find_program(), "--version").stdout
    monkeypatch.setenv("HONE_PROGRAM", "/bin/cat")
    ignored = run(sys.executable, "-m", "hone", "/proc/self/status").stdout.split("SigIgn:")[1].split()[0]
    assert not int(ignored, 16) >> signal.SIGPIPE - 1 & 1
    monkeypatch.setenv("HONE_PROGRAM", str(tmp_path))
    missing = run(sys.executable, "-m", "hone")
    assert missing.returncode == 1
    assert missing.stderr == f"hone: there is no hone program at {tmp_path}; correct or unset HONE_PROGRAM\n"
