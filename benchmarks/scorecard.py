"""Do the findings single out what was planted, recur in another cohort, and stay quiet otherwise?

python -m benchmarks.scorecard [STUDY] [--runs N] [--first-seed S] [--no-rivals]

The studies of breast tumours need DNAPATH_TEST_DATA. The method was tuned on seeds below 1000.
"""

import argparse
import os
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

import dnapath_widgets as dw

from . import rivals
from .report import show

# The order of the findings hardly depends on the pathways' own permutations.
QUICK = {"n_permutations": 199, "max_permutations": 199}


@cache
def cohort(name):
    """Return values, labels, and the tested pathways in the data's own identifiers."""
    if name == "example":
        data, column, second = dw.example(), "lineage", "B"
    else:
        folder = Path(os.environ["DNAPATH_TEST_DATA"], "breast")
        data = dw.read_expression(folder / "tcga_expr.tsv.gz", samples=folder / "tcga_samples.tsv")
        column, second = "er", "positive"
    members = dw.plan(data, dw.reactome(), groupby=column).members
    return data.to_df(), (data.obs[column] == second).astype(int).rename("group"), members


def run(values, labels, pathways, **keywords):
    return dw.compare(values, pathways, groupby=labels, scale="log", progress=False, **keywords)


def orders(values, labels, pathways, with_rivals):
    result = run(values, labels, pathways, **QUICK)
    if with_rivals:
        return result, rivals.rankings(values, pathways, labels, result)
    return result, {"default": result.pathways.index}


def shuffled(labels, random):
    return pd.Series(random.permutation(labels), labels.index, name="group")


def plant(values, labels, pathways, random, strength):
    """Rewire half of a pathway in the first group: a gained module, or with None, lost links."""
    candidates = [genes for genes in pathways.values() if 12 <= len(genes) <= 60]
    members = candidates[random.integers(len(candidates))]
    genes, rows = random.choice(members, len(members) // 2, replace=False), labels == 0
    block, values = values.loc[rows, genes].to_numpy(), values.copy()
    if strength is None:
        block = random.permutation(block)
    else:
        loadings = strength * block.std(axis=0) * random.choice([-1, 1], len(genes))
        block = block + np.outer(random.normal(size=len(block)), loadings)
    values.loc[rows, genes] = block
    return values, genes


def planted(name, strength):
    def trial(random, with_rivals):
        values, labels, pathways = cohort(name)
        values, genes = plant(values, labels, pathways, random, strength)
        return {
            f"in the top ten: {rival}": any(
                np.isin(genes, pathways[top]).mean() > 0.5 for top in order[:10]
            )
            for rival, order in orders(values, labels, pathways, with_rivals)[1].items()
        }

    return trial


def halves(shuffle):
    def trial(random, with_rivals):
        values, labels, pathways = cohort("tcga")
        labels = shuffled(labels, random) if shuffle else labels
        first = labels.groupby(labels).transform(lambda g: random.permutation(len(g)) % 2) == 0
        (one, these), (other, those) = (
            orders(values[half], labels[half], pathways, with_rivals) for half in (first, ~first)
        )
        sizes = np.log(one.pathways["n_genes"])
        row = {}
        for rival in these:
            ranks = [order[rival].get_indexer(sizes.index) for order in (these, those)]
            left = [rank - np.polyval(np.polyfit(sizes, rank, 1), sizes) for rank in ranks]
            row[f"agree beyond size: {rival}"] = stats.spearmanr(*left).statistic
            row[f"top 20 share: {rival}"] = len(these[rival][:20].intersection(those[rival][:20]))
            row[f"rank against size: {rival}"] = -stats.spearmanr(ranks[0], sizes).statistic
        recur = [
            (b.gene_summary["pvalue"][a.gene_summary.index[:50]] < 0.05).mean()
            for a, b in ((one, other), (other, one))
        ]
        return row | {"top 50 genes recur": np.mean(recur)}

    return trial


def singled_out(result):
    table = result.pathways
    return {
        "singled out": (table["specific_pvalue"] <= 0.05).mean(),
        "any passes specific_padj": (table["specific_padj"] <= 0.05).any(),
    }


def random_sets(name):
    def trial(random, _):
        values, labels, pathways = cohort(name)
        values = values.set_axis(random.permutation(values.columns), axis=1)
        return singled_out(run(values, labels, pathways, seed=random.integers(1000), **QUICK))

    return trial


def random_split(name, random):
    """Split the larger group at random, in a ratio between 1:3 and 1:1."""
    values, labels, pathways = cohort(name)
    values = values[labels == 1]
    first = np.arange(len(values)) < random.uniform(0.25, 0.5) * len(values)
    return values, shuffled(pd.Series(first.astype(int), values.index), random), pathways


def null(name):
    def trial(random, _):
        result = run(*random_split(name, random))
        marks = result.pathways[["n_rewired_genes", "n_rewired_edges"]].sum()
        genes = result.gene_summary
        return singled_out(result) | {
            "any gene is marked": marks.iloc[0] > 0,
            "any edge is marked": marks.iloc[1] > 0,
            "any gene or edge is marked": marks.sum() > 0,
            "genes at p <= 0.05 against all": (genes["pvalue"] <= 0.05).mean(),
            "any gene passes against all": (genes["fdr"] <= 0.05).any(),
            "any factor": not result.background.factors.empty,
        }

    return trial


def broad_difference(random, n_genes=2000):
    """Five factors, whose loadings all change, and blocks that each have an unchanged one too."""
    size, change, own = (
        random.integers(50, 201),
        random.uniform(0.15, 0.5),
        random.uniform(0.5, 1.5),
    )
    loadings = random.normal(0, 0.4, (5, n_genes))
    both = (loadings, loadings + random.normal(0, change, loadings.shape))
    values = np.vstack([random.normal(size=(size, 5)) @ each for each in both])
    values = pd.DataFrame(values + random.normal(size=values.shape)).add_prefix("g")
    ends = random.integers(10, 41, n_genes // 40).cumsum()
    blocks = dict(enumerate(np.split(values.columns.to_numpy(), ends)[:-1]))
    for genes in blocks.values():
        values[genes] += own * random.normal(size=(2 * size, 1))
    return values, pd.Series(np.repeat([0, 1], size), name="group"), blocks


def blocks(random, _):
    return singled_out(run(*broad_difference(random), **QUICK))


def edges(name, n_pathways=40, n_edges=5):
    """The step-down can only reach 0.05 over the number of pathways if they are this few."""

    def trial(random, _):
        values, labels, pathways = random_split(name, random)
        chosen = random.choice(list(pathways), n_pathways, replace=False)
        pairs = [
            sorted(random.choice(pathways[name], 2, replace=False)) for name in chosen[:n_edges]
        ]
        values, rows = values.copy(), labels == 0
        for source, target in pairs:
            z, r = (
                stats.zscore(values.loc[rows, [source, target]].to_numpy()),
                random.uniform(0.5, 0.9),
            )
            mixed = stats.zscore(z @ [r, np.sqrt(1 - r * r)])
            values.loc[rows, target] = values[target].mean() + values[target].std() * mixed
        result = run(values, labels, {name: pathways[name] for name in chosen}, background=False)
        table = pd.concat(
            {name: result.edges(name).set_index(["gene1", "gene2"]) for name in chosen}
        )
        true = table.loc[[(name, *pair) for name, pair in zip(chosen, pairs, strict=False)]]
        marked = table[table["fdr"] <= 0.05].reset_index()
        # Mixing changes all edges of the target, so only those of other genes are false.
        false = ~marked[["gene1", "gene2"]].isin([pair[1] for pair in pairs]).any(axis=1)
        return {
            "false marks": false.sum() / max(len(marked), 1),
            "recall": (true["fdr"] <= 0.05).mean(),
            "recall of the step-down": (true["padj"] <= 0.05 / n_pathways).mean(),
        }

    return trial


STUDIES = {
    "gained": planted("tcga", 0.8),
    "lost": planted("tcga", None),
    "gained-weakly": planted("tcga", 0.5),
    "gained-example": planted("example", 0.8),
    "lost-example": planted("example", None),
    "halves": halves(shuffle=False),
    "halves-shuffled": halves(shuffle=True),
    "random-sets": random_sets("tcga"),
    "random-sets-example": random_sets("example"),
    "null": null("tcga"),
    "null-example": null("example"),
    "blocks": blocks,
    "edges": edges("tcga"),
    "edges-example": edges("example"),
}


def scorecard(names, seeds, with_rivals):
    for name in names:
        trials = [STUDIES[name](np.random.default_rng(seed), with_rivals) for seed in seeds]
        for row, values in pd.DataFrame(trials).astype(float).items():
            yield {"study": name, "row": row, "mean": values.mean(), "error": values.sem()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", nargs="?", choices=STUDIES, help="by default, all")
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--rivals", action=argparse.BooleanOptionalAction, default=True)
    given = parser.parse_args()
    seeds = range(given.first_seed, given.first_seed + given.runs)
    show(scorecard([given.study] if given.study else STUDIES, seeds, given.rivals), digits=3)
