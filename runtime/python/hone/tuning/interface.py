"""tune_kernel and run_kernel. Their arguments have Kernel Tuner's names and order."""

import contextlib
import os
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from . import family, judging, options, single_run, tuner
from . import kernel as kernels
from .arguments import Array
from .commands import TuningError
from .results import Reporter, Result

FilePath = str | os.PathLike[str]


def tune_kernel(
    kernel_name: str,
    kernel_source: Any,
    problem_size: Any,
    arguments: Sequence[Any],
    tune_params: Mapping[str, Any],
    grid_div_x: Any = None,
    grid_div_y: Any = None,
    grid_div_z: Any = None,
    restrictions: Any = None,
    answer: Sequence[Any] | None = None,
    atol: float | None = None,
    verify: Callable[..., Any] | None = None,
    verbose: bool = False,
    lang: str | None = None,
    device: int | str = 0,
    platform: int = 0,
    smem_args: Mapping[str, Any] | None = None,
    cmem_args: Mapping[str, Any] | None = None,
    texmem_args: Any = None,
    compiler: str | None = None,
    compiler_options: Sequence[str] | None = None,
    defines: Mapping[str, Any] | None = None,
    log: int | None = None,
    iterations: int = 7,
    block_size_names: Sequence[str] | None = None,
    quiet: bool = False,
    strategy: Any = None,
    strategy_options: Mapping[str, Any] | None = None,
    cache: FilePath | None = None,
    metrics: Mapping[str, Any] | None = None,
    simulation_mode: bool | None = None,
    parallel: Any = None,
    observers: Any = None,
    objective: str | None = None,
    objective_higher_is_better: bool | None = None,
    objectives: Any = None,
    seed: int | None = None,
    *,
    database: FilePath | None = None,
    folder: FilePath | None = None,
    routine: str | None = None,
    budget: float | str | None = None,
    baseline: Mapping[str, Any] | None = None,
    unordered: bool | None = None,
    reads_unwritten_shared: bool = False,
    timeout: float | None = None,
    max_memory: int | str | None = None,
    gentle: bool | None = None,
) -> tuple[list[Result], dict[str, Any]]:
    """Checks and times a CUDA or HIP kernel's configurations with `hone tune`, which stores them in a database.

    The positional arguments are Kernel Tuner's. Those that hone lacks raise NotImplementedError, or warn if they
    cannot change a result. docs/tune-kernel.md has them all. These are hone's own:

    database: where results are stored; hone.db by default.
    folder: keeps the kernel there as family.lua, for `hone ship`.
    routine: the family's name, if not the kernel's.
    budget: seconds, or a time such as "10m", after which tuning stops.
    baseline: the values of the configuration that the others are compared with where there is no answer.
    unordered: whether the results' bits may differ from run to run; by default, if the source has atomicAdd.
    reads_unwritten_shared: lets the kernel read shared memory that nothing has written, if it does not use the value.
    timeout, max_memory, gentle: as the options of `hone tune`.

    Returns a dictionary for each configuration, with its `time` in milliseconds, its `status` and the `detail` of a
    rejection; and one that describes the run, whose `best_config` has passed the full gate.
    Raises TuningError if the kernel does not run, or no configuration passes.
    """
    started = time.perf_counter()
    options.refuse(
        platform=platform,
        texmem_args=texmem_args,
        compiler=compiler,
        simulation_mode=simulation_mode,
        observers=observers,
        objectives=objectives,
    )
    options.ignore(log=log, parallel=parallel, seed=seed)
    kernel = kernels.read(
        kernel_name=kernel_name,
        kernel_source=kernel_source,
        problem_size=problem_size,
        given=arguments,
        tune_params=tune_params,
        restrictions=restrictions,
        grid_divisors=(grid_div_x, grid_div_y, grid_div_z),
        block_size_names=block_size_names,
        lang=lang,
        smem_args=smem_args,
        cmem_args=cmem_args,
        options=compiler_options,
        defines=defines,
    )
    reporter = Reporter(kernel.space, metrics)
    aim = reporter.objective(objective, objective_higher_is_better)
    criteria = judging.Criteria(kernel, answer, atol, verify, unordered, reads_unwritten_shared)
    stored = options.database(database, cache)
    search = [
        f"--db={stored}",
        f"--iters={iterations}",
        *options.search_words(kernel.space, strategy, strategy_options, budget),
    ]
    search += [] if gentle is None else ["--gentle" if gentle else "--no-gentle"]
    words = options.device_words(kernel, device, timeout, max_memory)
    if folder is not None:
        family.claim(Path(folder))

    first, outputs = tuner.run_baseline(kernel, baseline, words + (["--no-gentle"] if gentle is False else []))
    with tempfile.TemporaryDirectory(prefix="hone-") if folder is None else contextlib.nullcontext(folder) as place:
        run = tuner.Tuner(kernel, Path(place), first, criteria.judging(outputs), criteria.relay, words)
        rows = run.tune(routine, search, shows_progress=not quiet)
        results = reporter.results_of(rows)
        best = run.best(rows, results, aim)
        if best and verify and folder is not None:
            run.gate_for_host()
    if not quiet:
        reporter.print(rows, results, best, aim, verbose)
    if best is None:
        raise TuningError(reporter.why_none(results), results)
    reporter.warn(rows, results)
    return results, {
        "device_name": rows[0]["model"],
        "device": rows[0]["device"],
        "driver_version": rows[0].get("driver_version"),
        "compiler": rows[0].get("compiler"),
        "compiler_options": list(compiler_options or ()),
        "iterations": iterations,
        "best_config": best,
        "routine": rows[0]["routine"],
        "database": str(stored),
        "family": None if folder is None else str(Path(folder, "family.lua")),
        "total_time": 1000 * (time.perf_counter() - started),
    }


def run_kernel(
    kernel_name: str,
    kernel_source: Any,
    problem_size: Any,
    arguments: Sequence[Any],
    params: Mapping[str, Any],
    grid_div_x: Any = None,
    grid_div_y: Any = None,
    grid_div_z: Any = None,
    lang: str | None = None,
    device: int | str = 0,
    platform: int = 0,
    smem_args: Mapping[str, Any] | None = None,
    cmem_args: Mapping[str, Any] | None = None,
    texmem_args: Any = None,
    compiler: str | None = None,
    compiler_options: Sequence[str] | None = None,
    defines: Mapping[str, Any] | None = None,
    block_size_names: Sequence[str] | None = None,
    quiet: bool = False,
    log: int | None = None,
    *,
    timeout: float | None = None,
    max_memory: int | str | None = None,
) -> list[Any]:
    """Runs one configuration on copies of the arguments, and returns those as it leaves them, on the host.

    Nothing is stored or printed, and the kernel gets no gate. Raises TuningError if it does not compile, crashes or
    writes beside its arrays.
    """
    options.refuse(platform=platform, texmem_args=texmem_args, compiler=compiler)
    options.ignore(log=log)
    kernel = kernels.read(
        kernel_name=kernel_name,
        kernel_source=kernel_source,
        problem_size=problem_size,
        given=arguments,
        tune_params={name: [value] for name, value in params.items()},
        restrictions=None,
        grid_divisors=(grid_div_x, grid_div_y, grid_div_z),
        block_size_names=block_size_names,
        lang=lang,
        smem_args=smem_args,
        cmem_args=cmem_args,
        options=compiler_options,
        defines=defines,
    )
    words = [*options.device_words(kernel, device, timeout, max_memory), "--no-gentle"]
    outputs = single_run.outputs_of(kernel, next(kernel.space.configurations()), words)
    return [
        argument.like_given(outputs.get(argument.name, argument.words)) if isinstance(argument, Array) else given
        for argument, given in zip(kernel.arguments, arguments, strict=True)
    ]
