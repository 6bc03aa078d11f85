"""The relabellings of a permutation test: all of them if they are few, else a random stream."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, islice, product
from math import factorial, prod

import numpy as np

from .design import Design, Draws, Integers

USUAL_PERMUTATIONS = 999


class Relabellings:
    """Hands out relabellings block by block, so that they are never all in memory.

    The sequence depends on the design and the seed alone, not on the sizes of the blocks.

    Attributes
    ----------
    n_splits
        How many distinct splits the design has, the observed one included.
    exhaustive
        Whether each split but the observed one comes exactly once.
    count
        How many relabellings the test takes.
    """

    def __init__(self, design: Design, n_permutations: int, seed: int) -> None:
        self._design = design
        self._random = np.random.default_rng(seed)
        splits = _Splits(design)
        self.n_splits = splits.count()
        self.exhaustive = self.n_splits <= n_permutations + 1
        self.count = self.n_splits - 1 if self.exhaustive else n_permutations
        self._other_splits = splits.other_orders()

    def take(self, number: int) -> Draws:
        """Return the next relabellings."""
        design = self._design
        if self.exhaustive:
            orders = np.array(list(islice(self._other_splits, number)))
        else:
            orders = np.empty((number, design.n_samples), dtype=np.int32)
            keys = design.strata + self._random.random(orders.shape)
            orders[:, np.argsort(design.strata, kind="stable")] = np.argsort(keys, axis=1)
        return np.ascontiguousarray(orders[:, design.observed[0]], dtype=np.int32)


class _Splits:
    """The distinct ways to deal out the labels within strata."""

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
        deals = prod(factorial(sum(c)) // prod(map(factorial, c)) for c in self.counts)
        return deals // prod(factorial(len(labels)) for labels in self.interchangeable)

    def other_orders(self) -> Iterator[Integers]:
        """Yield, for each split but the observed one, who takes each sample's place."""
        samples = np.concatenate(self.strata)
        places = np.argsort(self.labels, kind="stable")
        for deal in product(*(_deals(counts.tolist()) for counts in self.counts)):
            labels = np.empty_like(self.labels)
            labels[samples] = np.concatenate(deal)
            if self._keeps_names(labels) and not np.array_equal(labels, self.labels):
                order = np.empty_like(labels)
                order[places] = np.argsort(labels, kind="stable")
                yield order

    def _keeps_names(self, labels: Integers) -> bool:
        """Of splits that only rename groups, keep the one that meets them in the observed order."""
        first_seen = np.unique(labels, return_index=True)[1]
        return all((np.diff(first_seen[alike]) > 0).all() for alike in self.interchangeable)


def _deals(counts: list[int]) -> Iterator[Integers]:
    """Yield every sequence that holds label ``k`` exactly ``counts[k]`` times."""
    if len(counts) == 1:
        yield np.zeros(counts[0], dtype=np.int64)
        return
    last = len(counts) - 1
    for others in combinations(range(sum(counts)), sum(counts[:last])):
        for rest in _deals(counts[:last]):
            deal = np.full(sum(counts), last)
            deal[list(others)] = rest
            yield deal
