"""The simulation study of Grimes et al. (2019), beside its published medians.

python -m benchmarks.simulation [performance | norm] [--datasets N]
"""

import argparse
from itertools import product

import pandas as pd

import dnapath_widgets as dw

from .report import show

SAMPLES = (50, 100, 250, 500, 750, 1000)
KNOWLEDGE = (1.0, 0.9, 0.8, None)
NORMS = (0.5, 1, 2, 4, 8)
AS_PUBLISHED = {"align": False, "n_permutations": 100, "max_permutations": 100, "min_genes": 2}
REPORTED = [
    *product(("edge", "gene"), ("sensitivity", "tdr")),
    ("gene", "specificity"),
    ("pathway", "sensitivity"),
    ("pathway", "tdr"),
]


def medians(networks, n_samples, knowledge, count, **keywords):
    """One pair of networks serves all data sets, as in the paper."""
    tables = []
    for seed in range(count):
        study = networks.resample(n_samples, seed)
        pathways = None if knowledge is None else study.misspecified(knowledge, seed)
        keywords = AS_PUBLISHED | keywords | {"seed": seed, "progress": False, "background": False}
        result = dw.compare(study.data, pathways, groupby="group", **keywords)
        # The paper counts a true discovery rate of zero where nothing is called.
        tables.append(study.evaluate(result).fillna(0).stack())
    found = pd.concat(tables, axis=1).median(axis=1)
    tested = [key for key in REPORTED if knowledge or key[0] != "pathway"]
    return {" ".join(key): found[key] if key in tested else "" for key in REPORTED}


def performance_study(networks, count):
    for knowledge, n_samples in product(KNOWLEDGE, SAMPLES):
        cell = {"known": f"{knowledge:.0%}" if knowledge else "none", "n": n_samples}
        yield cell | medians(networks, n_samples, knowledge, count)


def norm_study(networks, count):
    for n_samples, knowledge, norm in product((250, 1000), (1.0, 0.8), NORMS):
        cell = {"n": n_samples, "known": f"{knowledge:.0%}", "p": str(norm)}
        yield cell | medians(networks, n_samples, knowledge, count, norm=norm)


STUDIES = {"performance": performance_study, "norm": norm_study}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("--datasets", type=int, default=100)
    arguments = parser.parse_args()
    show(STUDIES[arguments.study](dw.simulate(), arguments.datasets))
