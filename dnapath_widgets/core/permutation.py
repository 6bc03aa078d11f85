"""The permutation test of one pathway: align, observe, relabel, count."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from time import perf_counter

import numpy as np

from .alignment import align
from .design import Design, Draws, Floats, Integers
from .problem import Description, Estimate, Model, Problem
from .pvalues import Tally
from .scores import LEVELS, Score

# Batches are multiples of the kernels' width, stay in cache and end often enough to report.
_BATCH_STEP = 8
_BATCH_BYTES = 2**21
_BATCH_SECONDS = 0.02
_ROUNDING = 1e-12


@dataclass
class Outcome:
    """A pathway's tally for each level, and its description if one was asked for."""

    tallies: dict[str, Tally]
    described: Description | None

    @property
    def description(self) -> Description:
        if self.described is None:
            raise LookupError("No part of this test was asked to describe the pathway.")
        return self.described

    def absorb(self, other: "Outcome") -> None:
        """Take over what another part of the same pathway's test found."""
        for level, tally in other.tallies.items():
            self.tallies[level].absorb(tally)
        self.described = self.described or other.described


@dataclass(frozen=True)
class PermutationTest:
    """All that the tests of a run's pathways have in common."""

    build: Callable[[Problem], Model]
    design: Design
    aligned: bool = True
    norm: float = 2.0
    seed: int = 0
    levels: tuple[str, ...] = LEVELS

    def run(
        self,
        values: Floats,
        draws: Draws,
        edge_sets: Sequence[Integers] = (),
        *,
        describe: bool = False,
        advance: Callable[[int], None] = lambda _: None,
    ) -> Outcome:
        """Tally the relabellings in `draws` of one pathway's samples-by-genes `values`.

        `advance` hears how many more relabellings are done, and stops the test by raising.
        """
        if self.aligned:
            values = align(values, self.design)
        problem = Problem(
            np.ascontiguousarray(values),
            self.design,
            self.aligned,
            hold_tuning=self.aligned and self.levels != ("pathway",),
            seed=self.seed,
            checkpoint=lambda: advance(0),
        )
        model = self.build(problem)
        started = perf_counter()
        networks = np.ascontiguousarray(model.estimate(self.design.observed).networks)
        batch_size = _batch_size(perf_counter() - started, networks.nbytes)

        score = Score(self.norm, _ROUNDING * float(np.abs(networks).max()), edge_sets)
        observed = score.at(self.levels, Estimate(networks))
        tallies = {level: Tally.of(scores[:, 0]) for level, scores in observed.items()}
        for start in range(0, len(draws), batch_size):
            batch = draws[start : start + batch_size]
            for level, scores in score.at(self.levels, model.estimate(batch)).items():
                tallies[level].add(scores)
            advance(len(batch))
        return Outcome(tallies, model.describe(networks[0]) if describe else None)


def _batch_size(seconds: float, n_bytes: int) -> int:
    steps = min(_BATCH_SECONDS / max(seconds, 1e-6), _BATCH_BYTES / (_BATCH_STEP * n_bytes))
    return _BATCH_STEP * (int(steps) | 1)  # Odd, so that the rows of a batch share no cache set.
