"""Do the p-values of DINGO, DGCA, INDEED and JDINAC hold their level?

python -m benchmarks.methods_calibration {level | designs | power | scores} [METHOD] [--datasets N]
"""

import argparse
from itertools import product

import numpy as np

from . import datasets as draw
from .calibration import DESIGNS, average, false_positives, labels_of
from .report import show

QUICK = {"n_permutations": 39, "max_permutations": 39}
# Bootstraps and splits do not affect a p-value.
KEYWORDS = {
    "dingo": QUICK | {"method": "dingo", "n_bootstraps": 2},
    "dgca": QUICK | {"method": "dgca"},
    "indeed": QUICK | {"method": "indeed"},
    "jdinac": QUICK | {"method": "jdinac", "n_splits": 1},
}
KINDS = (draw.gaussian, draw.example_cohort, draw.heavy_tailed)
CELLS = (((10, 10), 30), ((20, 20), 12), ((12, 40), 12), ((64, 64), 12))


def rejected(cell, count, make, keywords):
    """Test `count` data sets from `make(random)`, which also gives the samples' roles."""

    def trial(random, size, seed):
        data, roles = zip(*(make(random) for _ in range(size)), strict=True)
        return draw.rejections(draw.compare_all(data, seed=seed, **roles[0], **keywords))

    return dict(average(count, cell, trial))


def level_study(method, count):
    keywords = KEYWORDS[method]
    for kind, (sizes, n_genes) in product(KINDS, CELLS):

        def unshifted(random, kind=kind, sizes=sizes, n_genes=n_genes):
            return kind(sum(sizes), n_genes, random), {"groupby": labels_of(sizes)}

        cell = {"data": kind.__name__, "samples": f"{sizes[0]} + {sizes[1]}", "genes": n_genes}
        plain = rejected(cell, count, unshifted, keywords)
        shifted = false_positives(kind, sizes, n_genes, count, **keywords)
        yield cell | {"pathway, no shifts": plain["pathway"], **shifted}


def ageing(n, n_genes, random):
    """Every gene's mean and spread drift with age, but no correlation does."""
    age = np.linspace(-1, 1, 2 * n)[:, np.newaxis]
    spreads = np.exp(age * random.normal(0, draw.LOG_SCALE_SD, n_genes))
    means = age * random.normal(0, draw.SHIFT_SD, n_genes)
    return means + spreads * draw.gaussian(2 * n, n_genes, random), {"groupby": age[:, 0]}


def zeros(n, n_genes, random):
    """In the first group one unlinked gene is silent, and two are mostly too low to detect."""
    values = np.hstack([random.normal(size=(2 * n, 3)), draw.gaussian(2 * n, n_genes - 3, random)])
    values[:n, :3] = (values[:n, :3] - [np.inf, 0.8, 0.8]).clip(0)
    return values, {"groupby": labels_of((n, n))}


def design_study(method, count):
    designs = {name: DESIGNS[name] for name in ("covariate", "strata", "pairs")} | {"zeros": zeros}
    if method == "dingo":
        designs |= {"three groups": DESIGNS["three groups"], "continuous": ageing}
    for (name, design), n in product(designs.items(), (16, 48)):
        cell = {"design": name, "group size": n}
        yield cell | rejected(cell, count, lambda r, d=design, n=n: d(n, 12, r), KEYWORDS[method])


def power_study(method, count):
    """Half of 12 genes are rewired between 50 + 50 samples, and all are shifted."""
    sizes = 50, 50
    for rewiring in (draw.redrawn, draw.lost):

        def make(random, rewiring=rewiring):
            values, labels = draw.half_rewired(rewiring, sizes, 12, random), labels_of(sizes)
            return draw.shifted(values, labels, random), {"groupby": labels}

        cell = {"rewiring": rewiring.__name__}
        fits = {"dnapath": QUICK, method: KEYWORDS[method]}
        if method == "dingo":
            fits["dingo, regression"] = KEYWORDS[method] | {"residuals": "regression"}
        yield cell | {
            name: rejected(cell, count, make, fit)["pathway"] for name, fit in fits.items()
        }


def score_study(_, count):
    """How often the DINGO paper's cutoffs draw an edge or name a hub, where nothing differs."""
    sizes, keywords = (50, 50), {"method": "dingo", "n_permutations": 1, "max_permutations": 1}
    for n_genes in (12, 40):

        def trial(random, size, seed, n_genes=n_genes):
            data = [draw.example_cohort(sum(sizes), n_genes, random) for _ in range(size)]
            genes = draw.compare_all(data, groupby=labels_of(sizes), seed=seed, **keywords).genes
            shares = genes.assign(edges=genes["degree"] / (n_genes - 1), hub=genes["degree"] > 4)
            return shares.groupby("pathway").agg({"edges": "mean", "hub": "any"})

        yield {"genes": n_genes, **average(count, n_genes, trial)}


STUDIES = {
    "level": level_study,
    "designs": design_study,
    "power": power_study,
    "scores": score_study,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("method", choices=KEYWORDS, nargs="?", default="dingo")
    parser.add_argument("--datasets", type=int, default=500)
    arguments = parser.parse_args()
    show(STUDIES[arguments.study](arguments.method, arguments.datasets), digits=1)
