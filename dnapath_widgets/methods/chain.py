"""iDINGO's chain of platforms (Class et al. 2018), for any method."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.design import Floats, Integers, Resamples
from ..core.problem import Description, Estimate, Model, Problem

Array = NDArray[Any]


@dataclass(frozen=True)
class Chain:
    """Estimates each edge given its later platform and all before it, never those after it.

    Attributes
    ----------
    build
        The method, which runs on the first platform, then on the first two, and so on.
    platforms
        Their names, from upstream to downstream.
    stages
        Each gene's position in `platforms`.
    """

    build: Callable[[Problem], Model]
    platforms: Sequence[str]
    stages: Integers

    def genes_by_stage(self) -> list[Integers]:
        return [np.flatnonzero(self.stages <= stage) for stage in range(len(self.platforms))]

    def __call__(self, problem: Problem) -> Model:
        models = [
            self.build(replace(problem, values=problem.values.take(genes, axis=1)))
            for genes in self.genes_by_stage()
        ]
        first, second = np.triu_indices(len(self.stages), 1)
        edge_stages = np.maximum(self.stages[first], self.stages[second])

        def estimate(resamples: Resamples) -> Estimate:
            return _spliced_estimates([model.estimate(resamples) for model in models], edge_stages)

        def statistic(resamples: Resamples) -> Estimate | Floats:
            parts: list[Any] = [model.compute(resamples) for model in models]
            splice = _spliced_estimates if isinstance(parts[0], Estimate) else _spliced
            return splice(parts, edge_stages)

        def describe(_: Floats) -> Description:
            parts = [model.describe_observed(problem.design) for model in models]
            return Description(
                _spliced([part.networks for part in parts], edge_stages),
                _spliced_columns([part.edge_columns for part in parts], edge_stages),
                _spliced_columns([part.gene_columns for part in parts], self.stages),
                {
                    f"{name} up to {platform}": array
                    for platform, part in zip(self.platforms, parts, strict=True)
                    for name, array in part.arrays.items()
                },
                tuple(
                    f"up to {platform}, {remark}"
                    for platform, part in zip(self.platforms, parts, strict=True)
                    for remark in part.remarks
                ),
            )

        return Model(estimate, describe, statistic)


def _spliced(parts: Iterable[Array], stages: Integers) -> Array:
    """Take each entry of the last axis from its stage's part, which lacks the later stages."""
    *earlier, last = parts
    whole = last.copy()
    for stage, part in enumerate(earlier):
        whole[..., stages == stage] = part[..., stages[stages <= stage] == stage]
    return whole


def _spliced_estimates(parts: Sequence[Estimate], stages: Integers) -> Estimate:
    held = [part.held for part in parts if part.held is not None]
    networks = _spliced([part.networks for part in parts], stages)
    return Estimate(networks, _spliced(held, stages) if held else None)


def _spliced_columns(parts: Sequence[Mapping[str, Array]], stages: Integers) -> dict[str, Array]:
    return {name: _spliced((part[name] for part in parts), stages) for name in parts[0]}
