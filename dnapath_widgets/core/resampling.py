"""Resamplers: the permutations of a test, and the bootstraps of a standard error."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from math import factorial, prod
from typing import Any

import numpy as np

from .design import Design, Floats, Integers, Resamples

USUAL_PERMUTATIONS = 999
BLOCK = 1024
_KEPT_BYTES = 2**27


def blocks(span: range, *, doubling: bool = False) -> Iterator[range]:
    """Cut a span of resamples into blocks; with `doubling`, none is longer than all before it."""
    while span:
        length = min(BLOCK, span.start + 1) if doubling else BLOCK
        yield span[:length]
        span = span[length:]


@dataclass(frozen=True)
class Resampler:
    """A numbered sequence of resamples, which depends on the design and the seed alone.

    Any span of it can be drawn on its own, so workers need not share or keep the whole.
    """

    design: Design
    wanted: int
    seed: int

    @property
    def count(self) -> int:
        return self.wanted

    def draw(self, span: range) -> Resamples:
        raise NotImplementedError

    def draw_all(self) -> Resamples:
        return self.draw(range(self.count))

    def _uniforms(self, span: range) -> Floats:
        """Return a random number for each resample and sample."""
        stream = np.random.PCG64(self.seed).advance(span.start * self.design.n_samples)
        return np.random.Generator(stream).random((len(span), self.design.n_samples))


class Bootstraps(Resampler):
    """Resamples with replacement within each group. Paired designs resample whole subjects."""

    def draw(self, span: range) -> Resamples:
        design = self.design
        groups = [design.observed[0, columns] for columns in design.columns]
        if design.paired:
            size = len(groups[0])
            subjects = np.random.default_rng(self.seed).integers(size, size=(span.stop, size))
            by_subject = (group[design.strata[group].argsort()] for group in groups)
            return np.hstack([group[subjects[span.start :]] for group in by_subject])
        # Indexing the random numbers by sample makes them independent of the groups' order.
        picks = self._uniforms(span)
        return np.hstack([group[(picks[:, group] * len(group)).astype(int)] for group in groups])


@dataclass(frozen=True)
class Permutations(Resampler):
    """Permutes samples within pairs or strata: at random or, if the splits are few, in all ways."""

    n_pathways: int = 1
    """How many ask for each span. The more they are, the more spans are worth keeping."""

    @cached_property
    def n_splits(self) -> int:
        """How many distinct splits the design has, the observed one included."""
        return _Splits(self.design).count()

    @property
    def exhaustive(self) -> bool:
        """Whether each split but the observed one comes exactly once."""
        return self.n_splits <= self.wanted + 1

    @property
    def count(self) -> int:
        return min(self.wanted, self.n_splits - 1)

    def draw(self, span: range) -> Resamples:
        """Return the permutations in `span`. Early spans are cached, as all pathways use them."""
        if (kept := self._kept.get(span)) is not None:
            return kept
        design = self.design
        if self.exhaustive:
            orders = self._other_splits[span.start : span.stop]
        else:
            orders = np.empty((len(span), design.n_samples), dtype=np.int32)
            keys = design.strata + self._uniforms(span)
            orders[:, np.argsort(design.strata, kind="stable")] = np.argsort(keys, axis=1)
        resamples = np.ascontiguousarray(orders[:, design.observed[0]], dtype=np.int32)
        if len(self._kept) < min(
            2 + self.n_pathways // 4, _KEPT_BYTES / BLOCK / resamples[0].nbytes
        ):
            self._kept[span] = resamples
        return resamples

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process draws for itself, which is faster than sending it what is kept."""
        return Permutations, (self.design, self.wanted, self.seed, self.n_pathways)

    @cached_property
    def _kept(self) -> dict[range, Resamples]:
        return {}

    @cached_property
    def _other_splits(self) -> Integers:
        return np.array(list(_Splits(self.design).other_orders()), dtype=np.int32)


class _Splits:
    """The distinct ways to assign the labels within strata."""

    def __init__(self, design: Design) -> None:
        # Each distinct set of group probabilities, or value of a covariate, is a label.
        graded = design.is_weighted or design.covariate is not None
        given = design.membership if design.covariate is None else design.covariate[np.newaxis]
        self.labels = np.unique(given, axis=1, return_inverse=True)[1].ravel()
        self.strata = [np.flatnonzero(design.strata == s) for s in np.unique(design.strata)]
        n_labels = self.labels.max() + 1
        self.counts = [np.bincount(self.labels[s], minlength=n_labels) for s in self.strata]
        # Groups of one size in every stratum can swap names without changing any score.
        alike = defaultdict(list)
        for label in [] if graded else dict.fromkeys(self.labels.tolist()):
            alike[tuple(counts[label] for counts in self.counts)].append(label)
        self.interchangeable = list(alike.values())

    def count(self) -> int:
        n_assignments = prod(factorial(sum(c)) // prod(map(factorial, c)) for c in self.counts)
        return n_assignments // prod(factorial(len(labels)) for labels in self.interchangeable)

    def other_orders(self) -> Iterator[Integers]:
        """Yield, for each split but the observed one, who takes each sample's place."""
        samples = np.concatenate(self.strata)
        places = np.argsort(self.labels, kind="stable")
        for assignment in product(*(_assignments(counts.tolist()) for counts in self.counts)):
            labels = np.empty_like(self.labels)
            labels[samples] = np.concatenate(assignment)
            if self._keeps_names(labels) and not np.array_equal(labels, self.labels):
                order = np.empty_like(labels)
                order[places] = np.argsort(labels, kind="stable")
                yield order

    def _keeps_names(self, labels: Integers) -> bool:
        """Of splits that only rename groups, keep the one that meets them in the observed order."""
        first_seen = np.unique(labels, return_index=True)[1]
        return all((np.diff(first_seen[alike]) > 0).all() for alike in self.interchangeable)


def _assignments(counts: list[int]) -> Iterator[Integers]:
    """Yield every sequence that holds label ``k`` exactly ``counts[k]`` times."""
    if len(counts) == 1:
        yield np.zeros(counts[0], dtype=np.int64)
        return
    last = len(counts) - 1
    for others in combinations(range(sum(counts)), sum(counts[:last])):
        for rest in _assignments(counts[:last]):
            assignment = np.full(sum(counts), last)
            assignment[list(others)] = rest
            yield assignment
