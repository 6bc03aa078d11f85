"""Small results whose findings are planted, for the tests of figures and widgets."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from anndata import AnnData

import dnapath_widgets as dw

MARKUP = "<img src=x onerror=alert(1)> $x$ & co"
GROUP_SIZE = 200  # So many that what is planted is beyond doubt.
GENES = [f"g{number:02}" for number in range(120)]
PATHWAYS = {"Planted": GENES[:8], "Quiet": GENES[8:40], MARKUP: [*GENES[40:45], MARKUP]}

FORMAT_1 = sorted((Path(__file__).parents[1] / "results").glob("version-1*/*.dnapath"))


def cohort(groups=("left", "right")):
    """g00 and g01 go together in the first group alone, and g02 is high in the second."""
    size = GROUP_SIZE
    noise = np.random.default_rng(0).normal(8, 1, (size * len(groups), len(GENES) + 1))
    data = pd.DataFrame(noise, columns=[*GENES, MARKUP]).rename(index="s{:03}".format)
    data.iloc[:size, 1] = 0.95 * (data.iloc[:size, 0] - 8) + 0.3 * (data.iloc[:size, 1] - 8) + 8
    data.iloc[size : 2 * size, 2] += 3
    return data.assign(side=pd.Categorical(np.repeat(groups, size), groups))


def compare(data, pathways, **keywords):
    few = {"n_permutations": 199, "max_permutations": 199}
    keywords = {"measure": "pearson", "scale": "log", **few, **keywords}
    return dw.compare(data, pathways, groupby="side", progress=False, **keywords)


@cache
def planted(groups=("left", "right")):
    return compare(cohort(groups), PATHWAYS)


def changed(result, **tables):
    """Give some stored tables other columns."""
    contents = result._contents
    new = {name: getattr(contents, name).assign(**columns) for name, columns in tables.items()}
    return dw.Result(replace(contents, **new))


@cache
def only_within():
    """Every gene and edge passes within its pathway, and none over the whole run."""
    tests = {"padj": 0.01, "fdr": 0.5}
    return changed(planted(), genes=tests, edges=tests)


@cache
def partial():
    return compare(
        cohort(("a", "b", "c")), {"Planted": GENES[:8]}, measure="pcor", background=False
    )


@cache
def with_stand_in():
    return compare(cohort(), {"Planted": GENES[:8]}, method="dgca", measure=None)


@cache
def with_factor():
    """Forty genes share a factor in the first group, which follows a column of the samples."""
    data, dose = cohort(), np.random.default_rng(1).normal(size=2 * GROUP_SIZE)
    data.iloc[:GROUP_SIZE, 60:100] += 2 * dose[:GROUP_SIZE, np.newaxis]
    values = data.drop(columns="side")
    samples = data[["side"]].assign(**{f"={MARKUP}": dose})
    return compare(AnnData(values, samples), PATHWAYS)


@cache
def all_genes():
    return compare(cohort(), None)


@cache
def no_difference():
    """Both groups hold the same values."""
    data = cohort()
    data.iloc[GROUP_SIZE:, :-1] = data.iloc[:GROUP_SIZE, :-1].to_numpy()
    return compare(data, PATHWAYS)


@cache
def untested():
    """As from a method that has columns of its own, and p-values for pathways alone."""
    contents = planted()._contents
    blank = {"pvalue": np.nan, "padj": np.nan, "fdr": np.nan}
    return dw.Result(
        replace(
            contents,
            genes=contents.genes.assign(**blank, hub_score=0.5),
            edges=contents.edges.assign(**blank, verdict="+/0"),
            legend=replace(contents.legend, levels=("pathway",)),
        )
    )
