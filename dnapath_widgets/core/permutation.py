"""The permutation test of one pathway: align, observe, permute, count."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from time import perf_counter

import numpy as np

from .alignment import align
from .design import TIE, Design, Floats, Integers, Resamples
from .null import NullDistribution
from .problem import Description, Estimate, Model, Problem
from .scores import LEVELS, Score

# Batches are multiples of the kernels' width, stay in cache and end often enough to report.
_BATCH_STEP = 8
_BATCH_BYTES = 2**21
_BATCH_SECONDS = 0.02


@dataclass(frozen=True)
class PermutationTest:
    """All that the tests of a run's pathways have in common."""

    build: Callable[[Problem], Model]
    design: Design
    aligned: bool = True
    norm: float = 2.0
    seed: int = 0
    levels: tuple[str, ...] = LEVELS

    def model_of(self, values: Floats, advance: Callable[[int], None]) -> Model:
        """Align one pathway's values, and build the method's model of them."""
        problem = Problem(
            np.ascontiguousarray(align(values, self.design) if self.aligned else values),
            self.design,
            self.aligned,
            hold_tuning=self.aligned and self.levels != ("pathway",),
            seed=self.seed,
            checkpoint=lambda: advance(0),
        )
        return self.build(problem)

    def pathway_scores(
        self, values: Floats, resamples: Resamples, advance: Callable[[int], None]
    ) -> Floats:
        """Return a set of genes' score under each of a few resamples, for a fast model."""
        compute, score = self.model_of(values, advance).compute, Score(self.norm)
        step = _batch_size(0, self.design.n_groups * values.shape[1] ** 2)
        batches = np.split(resamples, range(step, len(resamples), step))
        scores = [score.at(("pathway",), compute(batch))["pathway"][0] for batch in batches]
        advance(len(resamples))
        return np.concatenate(scores)


class PathwayTest:
    """One pathway, aligned, built and observed, and ready for any number of permutations.

    Parameters
    ----------
    values
        Shape ``(samples, genes)``.
    edge_sets
        The positions of the edges in each set that the user named.
    advance
        Hears how many more permutations are done, and stops the test by raising.

    Attributes
    ----------
    nulls
        The null distribution so far, by level.
    """

    def __init__(
        self,
        test: PermutationTest,
        values: Floats,
        edge_sets: Sequence[Integers] = (),
        advance: Callable[[int], None] = lambda _: None,
    ) -> None:
        self._test, self._advance, self._model = test, advance, test.model_of(values, advance)
        started = perf_counter()
        observed = self._model.compute(test.design.observed)
        array = observed.networks if isinstance(observed, Estimate) else observed
        self._observed = array[0].copy()
        self._batch_size = _batch_size(perf_counter() - started, array.nbytes)
        self._score = Score(test.norm, TIE * float(np.abs(self._observed).max()), edge_sets)
        scores = self._score.at(test.levels, Estimate(array) if array is not observed else array)
        self.nulls = {level: NullDistribution.of(found[:, 0]) for level, found in scores.items()}

    def permute(self, resamples: Resamples) -> None:
        """Add these permutations to `nulls`."""
        for start in range(0, len(resamples), self._batch_size):
            batch = resamples[start : start + self._batch_size]
            scores = self._score.at(self._test.levels, self._model.compute(batch))
            for level, found in scores.items():
                self.nulls[level].add(found)
            self._advance(len(batch))

    def describe(self) -> Description:
        if self._model.statistic is None:
            return self._model.describe(self._observed)
        return self._model.describe_observed(self._test.design)


def _batch_size(seconds: float, n_bytes: int) -> int:
    steps = min(_BATCH_SECONDS / max(seconds, 1e-6), _BATCH_BYTES / (_BATCH_STEP * n_bytes))
    return _BATCH_STEP * (int(steps) | 1)  # Odd, so that the rows of a batch share no cache set.
