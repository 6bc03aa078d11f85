"""Study designs as people have them, listed or drawn at random, and null data for each."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from . import datasets as draw


@dataclass
class Study:
    """Each sample's group, and the keywords of `compare` that describe the rest."""

    labels: np.ndarray
    covariates: dict = field(default_factory=dict)
    blocks: dict = field(default_factory=dict)

    @property
    def keywords(self):
        covariates = {"covariates": pd.DataFrame(self.covariates)} if self.covariates else {}
        return {"groupby": self.labels, **covariates, **self.blocks}

    def null_data(self, kind, n_genes, random):
        """Every gene follows the covariates and blocks, and is shifted and rescaled by group."""
        size = len(self.labels)
        if "paired_by" in self.blocks:
            subjects = self.blocks["paired_by"]
            values = kind(size + subjects.max() + 1, n_genes, random)
            values = values[:size] + random.uniform(0, 1.5) * values[size + subjects]
        else:
            values = kind(size, n_genes, random)
        spreads = values.std(axis=0)
        if "strata" in self.blocks:
            values = values + spreads * _effects(self.blocks["strata"], n_genes, random)
        values = draw.shifted(values, self.labels, random)
        return values + spreads * sum(
            _effects(column, n_genes, random) for column in self.covariates.values()
        )

    def __str__(self):
        columns = self.covariates | self.blocks
        return ", ".join(
            [
                " + ".join(map(str, np.bincount(self.labels))),
                *(
                    name if column.dtype.kind == "f" else f"{name} ({len(set(column))})"
                    for name, column in columns.items()
                ),
            ]
        )


def _effects(column, n_genes, random):
    if column.dtype.kind == "f":
        return np.outer((column - column.mean()) / column.std(), random.normal(size=n_genes))
    return random.normal(size=(column.max() + 1, n_genes))[column]


def batched(*counts, role="covariates"):
    """Give each group's number of samples in each batch."""
    labels = np.repeat(np.arange(len(counts)), np.sum(counts, axis=1))
    batch = np.concatenate([np.repeat(np.arange(len(row)), row) for row in counts])
    if role == "strata":
        return Study(labels, blocks={"strata": batch})
    return Study(labels, {"batch": batch})


NESTED = {
    "10/10 and 0/20": batched([10, 10], [0, 20]),
    "5/5/5/5 and 0/0/0/20": batched([5, 5, 5, 5], [0, 0, 0, 20]),
    "19/1 and 0/20": batched([19, 1], [0, 20]),
    "six batches, four in one group": batched([3, 3, 3, 3, 2, 2], [0, 0, 0, 0, 8, 8]),
    "no batch shared": batched([5, 5, 5, 5, 0], [0, 0, 0, 0, 20]),
}


def random_study(random):
    """Two or three groups of 7 to 45, perhaps in pairs or strata, with up to three covariates."""
    n_groups = random.choice([2, 2, 2, 3])
    layout = random.choice(["plain", "plain", "pairs", "strata", "matched sets"])
    sizes = np.exp(random.uniform(np.log(7), np.log(46), n_groups)).astype(int)
    if layout == "pairs":
        sizes[:] = sizes[0]
    labels = np.repeat(np.arange(n_groups), sizes)
    places = np.concatenate([np.arange(size) for size in sizes])
    blocks = {
        "plain": {},
        "pairs": {"paired_by": places},
        "strata": {"strata": _batches(labels, random)},
        "matched sets": {"strata": places % sizes.min()},
    }[layout]
    covariates = {}
    for number in range(1, random.choice([0, 1, 1, 2, 3]) + 1):
        name, make = list(_COVARIATES.items())[random.integers(len(_COVARIATES))]
        covariates[f"{name} {number}"] = make(labels, random)
    return Study(labels, covariates, blocks)


def _batches(labels, random):
    """Two to six, from evenly spread to mostly nested. The first holds some of every group."""
    count, evenness = random.integers(2, 7), random.choice([0.2, 1, 10])
    shares = random.dirichlet(np.full(count, evenness), labels.max() + 1)
    batch = np.array([random.choice(count, p=shares[label]) for label in labels])
    for group in range(labels.max() + 1):
        batch[np.flatnonzero(labels == group)[:2]] = 0
    return batch


def _age(labels, random):
    """Its mean and spread differ between the groups."""
    means, log_spreads = random.normal(0, [[1], [0.7]], (2, labels.max() + 1))
    return random.normal(means[labels], np.exp(log_spreads[labels]))


def _dose(labels, random):
    """A few samples have high leverage."""
    return random.lognormal(0, 2, len(labels))


_COVARIATES = {"batch": _batches, "age": _age, "dose": _dose}
