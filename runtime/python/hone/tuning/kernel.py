"""All that is known of a kernel before it runs."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from . import arguments, compiler_options, formulas, launch, sources
from .arguments import Array, Scalar
from .launch import Launch
from .sources import Source
from .space import Space


@dataclass(frozen=True)
class Kernel:
    name: str
    space: Space
    launch: Launch
    source: Source
    arguments: list[Array | Scalar]
    constants: dict[str, Array]

    @property
    def arrays(self) -> list[Array]:
        """Those among its arguments. An empty one is a null pointer."""
        return [argument for argument in self.arguments if isinstance(argument, Array) and argument.words.size]

    @property
    def operands(self) -> list[Array]:
        return self.arrays + list(self.constants.values())

    @property
    def bare_name(self) -> str:
        return self.name.partition("<")[0].rpartition("::")[2].strip()

    @property
    def routine(self) -> str:
        """Its name, as far as a family can have it."""
        bare = re.sub(r"[^a-z0-9]+", "_", self.bare_name.lower()).strip("_")
        return (bare if bare[:1].isalpha() else "kernel_" + bare)[:23]


def read(
    *,
    kernel_name: str,
    kernel_source: Any,
    problem_size: Any,
    given: Sequence[Any],
    tune_params: Mapping[str, Any],
    restrictions: Any,
    grid_divisors: Sequence[Any],
    block_size_names: Sequence[str] | None,
    lang: str | None,
    smem_args: Mapping[str, Any] | None,
    cmem_args: Mapping[str, Any] | None,
    options: Sequence[str] | None,
    defines: Mapping[str, Any] | None,
) -> Kernel:
    space = Space(tune_params)
    for restriction in formulas.of_restrictions(restrictions, space.values):
        space.restrict(restriction, "a restriction")
    geometry = launch.read(space, problem_size, grid_divisors, block_size_names, smem_args)
    if next(space.configurations(), None) is None:
        raise ValueError("no configuration meets the restrictions and has at most 1,024 threads in a block")
    source = sources.read(kernel_name, kernel_source, lang, defines, compiler_options.read(options), space, geometry)
    kernel = Kernel(kernel_name, space, geometry, source, arguments.read(given), arguments.read_constants(cmem_args))
    if not kernel.arrays:
        raise ValueError("arguments has no array, so the kernel can have no result")
    return kernel
