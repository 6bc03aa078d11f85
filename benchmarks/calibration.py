"""Do the p-values hold their level, and what power is left?

python -m benchmarks.calibration STUDY [--datasets N]
"""

import argparse
from itertools import product
from zlib import crc32

import numpy as np
import pandas as pd

import dnapath_widgets as dw

from . import datasets as draw
from .designs import NESTED, random_study
from .report import show

MEASURES = ("pcor", "pearson", "spearman")
SIZES = ((4, 4), (7, 7), (16, 16), (12, 40), (50, 50))
GENES = (12, 60)
KINDS = (draw.gaussian, draw.example_cohort, draw.heavy_tailed, draw.log_counts, draw.one_factor)
REWIRINGS = (draw.redrawn, draw.lost, draw.gained)
# Data sets in one call share their permutations, so a cell is split over calls with other seeds.
DATASETS_PER_CALL = 250


def average(count, cell, trial):
    """Average `trial(random, size, seed)` over calls, in percent. The cell's name seeds it."""
    random = np.random.default_rng(crc32(repr(cell).encode()))
    sizes = np.diff([*range(0, count, DATASETS_PER_CALL), count])
    return 100 * pd.concat(trial(random, size, seed) for seed, size in enumerate(sizes)).mean()


def labels_of(sizes):
    return np.repeat(np.arange(len(sizes)), sizes)


def false_positives(kind, sizes, n_genes, count, **keywords):
    """Nothing is rewired, but every gene is shifted and rescaled."""
    labels = labels_of(sizes)

    def trial(random, size, seed):
        data = [
            draw.shifted(kind(len(labels), n_genes, random), labels, random) for _ in range(size)
        ]
        return draw.rejections(draw.compare_all(data, groupby=labels, seed=seed, **keywords))

    return average(count, (kind.__name__, sizes, n_genes), trial)


def power(rewiring, sizes, n_genes, count, **keywords):
    """Pathways found with shifted genes by default, and unshifted by permuting raw values."""
    labels = labels_of(sizes)

    def trial(random, size, seed):
        plain = [draw.half_rewired(rewiring, sizes, n_genes, random) for _ in range(size)]
        moved = [draw.shifted(values, labels, random) for values in plain]
        shared = {"groupby": labels, "seed": seed, **keywords}
        results = draw.compare_all(moved, **shared), draw.compare_all(plain, align=False, **shared)
        return pd.concat(
            [draw.rejections(r)["pathway"] for r in results], axis=1, keys=["auto", "raw"]
        )

    return average(count, (rewiring.__name__, sizes, n_genes), trial)


def partly_rewired(rewiring, sizes, n_genes, count, align="auto"):
    """How often some gene or edge is called in the rewired half, and in the unchanged half."""
    labels, last_changed = labels_of(sizes), f"{n_genes // 2 - 1:03}"

    def calls(result, name):
        edges = result.edges(name)
        changed = edges["gene2"][edges["padj"] <= 0.05].str[-3:] <= last_changed
        return {"edge found": changed.any(), "edge error": (~changed).any()}

    def trial(random, size, seed):
        data = [draw.half_rewired(rewiring, sizes, n_genes, random) for _ in range(size)]
        result = draw.compare_all(data, groupby=labels, seed=seed, align=align)
        genes, names = result.genes, result.pathways.index
        called, changed = genes["padj"] <= 0.05, genes["gene"].str[-3:] <= last_changed
        table = pd.DataFrame({"gene found": called & changed, "gene error": called & ~changed})
        edges = pd.DataFrame([calls(result, name) for name in names], names)
        return table.groupby(genes["pathway"]).any().join(edges)

    return average(count, (rewiring.__name__, sizes, n_genes), trial)


def unbalanced_batches(n):
    """Two groups of n, with a quarter of one and three quarters of the other in a batch."""
    return labels_of((n, n)), np.concatenate([np.arange(n) % 4 == 0, np.arange(n) % 4 != 0])


def batch_as(role):
    def design(n, n_genes, random):
        labels, batch = unbalanced_batches(n)
        values = draw.gaussian(2 * n, n_genes, random) + np.outer(
            batch, random.normal(size=n_genes)
        )
        if role == "strata":
            return draw.shifted(values, labels, random), {"groupby": labels, role: batch}
        return values + np.outer(labels, random.normal(0, draw.SHIFT_SD, n_genes)), {
            "groupby": labels,
            role: batch,
        }

    return design


def pairs(n, n_genes, random):
    labels, subjects = labels_of((n, n)), np.tile(np.arange(n), 2)
    values = draw.gaussian(3 * n, n_genes, random)
    values = values[: 2 * n] + values[2 * n + subjects]
    return draw.shifted(values, labels, random), {"groupby": labels, "paired_by": subjects}


def three_groups(n, n_genes, random):
    labels = labels_of((n, n, 2 * n))
    return draw.shifted(draw.gaussian(4 * n, n_genes, random), labels, random), {"groupby": labels}


def probabilities(n, n_genes, random):
    """Each sample's true group is drawn from its probabilities."""
    second = 1 / (1 + np.exp(-np.linspace(-6, 6, 2 * n)))
    labels = (random.random(2 * n) < second).astype(int)
    values = draw.shifted(draw.gaussian(2 * n, n_genes, random), labels, random)
    return values, {"groupby": np.column_stack([1 - second, second])}


DESIGNS = {
    "covariate": batch_as("covariates"),
    "strata": batch_as("strata"),
    "pairs": pairs,
    "three groups": three_groups,
    "probabilities": probabilities,
}


def design_errors(name, n, n_genes, count, **keywords):
    def trial(random, size, seed):
        data, roles = zip(*(DESIGNS[name](n, n_genes, random) for _ in range(size)), strict=True)
        return draw.rejections(draw.compare_all(data, seed=seed, **roles[0], **keywords))

    return average(count, (name, n, n_genes), trial)


def study_errors(study, kind, n_genes, count, **keywords):
    def trial(random, size, seed):
        data = [study.null_data(kind, n_genes, random) for _ in range(size)]
        return draw.rejections(draw.compare_all(data, seed=seed, **study.keywords, **keywords))

    return average(count, (str(study), kind.__name__, n_genes), trial)


def _sum(sizes):
    return " + ".join(map(str, sizes))


def level_study(count):
    for kind, measure, sizes, n_genes in product(KINDS, MEASURES, SIZES, GENES):
        cell = {"data": kind.__name__, "measure": measure, "samples": _sum(sizes), "genes": n_genes}
        yield cell | dict(false_positives(kind, sizes, n_genes, count, measure=measure))


def power_study(count):
    for rewiring, measure, sizes, n_genes in product(REWIRINGS, MEASURES, SIZES[2:], GENES):
        found = power(rewiring, sizes, n_genes, count, measure=measure)
        cell = {"rewiring": rewiring.__name__, "measure": measure, "samples": _sum(sizes)}
        yield cell | {"genes": n_genes, **found, "ratio": 100 * found["auto"] / found["raw"]}


def partial_study(count):
    cells = product(REWIRINGS, ((50, 50), (100, 100), (33, 95)), (16, 60), ("auto", False))
    for rewiring, sizes, n_genes, align in cells:
        cell = {"rewiring": rewiring.__name__, "samples": _sum(sizes), "genes": n_genes}
        yield cell | {"align": align, **partly_rewired(rewiring, sizes, n_genes, count, align)}


def design_study(count):
    for name, measure, n, n_genes in product(DESIGNS, MEASURES[:2], (8, 16, 48), GENES):
        cell = {"design": name, "measure": measure, "group size": n, "genes": n_genes}
        yield cell | dict(design_errors(name, n, n_genes, count, measure=measure))


def nested_study(count):
    for (name, study), kind, measure in product(NESTED.items(), KINDS[:3], MEASURES):
        cell = {"batches": name, "data": kind.__name__, "measure": measure}
        yield cell | dict(study_errors(study, kind, 20, count, measure=measure))


def random_designs(seeds, count, kinds=KINDS):
    """Each seed draws a design, a kind of data, a measure and a pathway's size."""
    for seed in seeds:
        random = np.random.default_rng(seed)
        study, kind = random_study(random), kinds[random.integers(len(kinds))]
        measure = random.choice(["pcor", *MEASURES])
        n_genes = int(np.exp(random.uniform(np.log(6), np.log(61))))
        cell = {"seed": seed, "design": str(study), "data": kind.__name__, "measure": measure}
        try:
            errors = dict(study_errors(study, kind, n_genes, count, measure=measure))
        except dw.InputError:
            errors = dict.fromkeys(["pathway", "gene", "edge"], np.nan)
        yield cell | {"genes": n_genes, **errors}


STUDIES = {
    "level": level_study,
    "power": power_study,
    "partial": partial_study,
    "designs": design_study,
    "nested": nested_study,
    "random": lambda count: random_designs(range(1000, 1200), count),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("--datasets", type=int, default=1000)
    arguments = parser.parse_args()
    show(STUDIES[arguments.study](arguments.datasets), digits=1)
