"""The simulation of Ha et al. (2015), and its extension to three groups and to age.

python -m benchmarks.dingo_simulation {accuracy | recovery} [--datasets N] [--figure FILE]
"""

import argparse
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.metrics import (
    average_precision_score,
    precision_recall_curve,
    roc_auc_score,
    roc_curve,
)

import dnapath_widgets as dw
from dnapath_widgets.core.glasso import best_by_bic, partial_correlations
from dnapath_widgets.core.scores import to_condensed
from dnapath_widgets.simulation.dingo import DingoTruth

from .report import show

TWO_GROUPS = np.array([[1, 1], [1, -1]])
THREE_GROUPS = np.array([[1, 1, 0], [1, 0, 1], [1, -1, -1]])
GROUP_SIZE = 75
# Genes, the size of Q's entries, and the share of the data sets that the setting gets.
SETTINGS = ((49, 0.5, 1), (49, 1.0, 1), (49, 2.0, 1), (100, 1.0, 1), (500, 1.0, 0.1))
TRUE_EDGE = 0.05
GRID = np.linspace(0, 1, 201)
NETWORK = "All genes"
FIT_ONLY = {"n_permutations": 1, "max_permutations": 1, "n_bootstraps": 2, "background": False}


def fit_dingo(values, groupby, **keywords):
    table = pd.DataFrame(values).rename(columns="{:03}".format)
    fixed = {"method": "dingo", "scale": "log", "progress": False, "n_jobs": 1}
    return dw.compare(table, None, groupby=pd.Series(groupby), **fixed | FIT_ONLY | keywords)


def networks_of(result):
    return np.array([to_condensed(result.network(NETWORK, g).to_numpy()) for g in result.groups])


def estimates(values, labels):
    groups = [np.corrcoef(values[labels == label].T) for label in (0, 1)]
    penalties = np.geomspace(*((0.001, 1) if len(values.T) < GROUP_SIZE else (0.1, 3)), 100)
    sparse = [best_by_bic(group, GROUP_SIZE, penalties, lambda: None).precision for group in groups]
    yield "DINGO", networks_of(fit_dingo(values, labels))
    yield "DINGO, align=False", networks_of(fit_dingo(values, labels, align=False))
    yield "graphical lasso", to_condensed(partial_correlations(np.array(sparse)))
    if len(values.T) < GROUP_SIZE:
        yield "MLE", to_condensed(partial_correlations(np.linalg.inv(groups)))


def assess(estimate, truth):
    """Score one group's network. An edge is true if its partial correlation exceeds 0.05."""
    true, sizes = np.abs(truth) > TRUE_EDGE, np.abs(estimate)
    precision, recall, _ = precision_recall_curve(true, sizes)
    return {
        "SSE": ((estimate - truth) ** 2).sum(),
        "ROC area": roc_auc_score(true, sizes),
        "PR area": average_precision_score(true, sizes),
        "ROC": np.interp(GRID, *roc_curve(true, sizes)[:2]),
        # The precision at the first threshold that reaches each recall, as in the area.
        "PR": precision[::-1][np.searchsorted(recall[::-1], GRID)],
    }


def accuracy_of(n_genes, effect, count):
    random, labels = (
        np.random.default_rng([n_genes, int(10 * effect)]),
        np.repeat([0, 1], GROUP_SIZE),
    )
    found = defaultdict(list)
    for _ in range(count):
        truth = DingoTruth.draw(n_genes, random, effect=effect)
        true_networks = [truth.network(x) for x in TWO_GROUPS]
        for name, networks in estimates(truth.sample(TWO_GROUPS[labels], random), labels):
            found[name] += map(assess, networks, true_networks)
    return {name: pd.DataFrame(rows) for name, rows in found.items()}


def accuracy_study(count, figure):
    for n_genes, effect, share in SETTINGS:
        found = accuracy_of(n_genes, effect, max(1, round(share * count)))
        if figure and (n_genes, effect) == (49, 1):
            draw_accuracy(found, figure)
        for name, table in found.items():
            means = table[["SSE", "ROC area", "PR area"]].mean()
            yield {"genes": n_genes, "effect": f"{effect:g}", "fit": name, **means}


def draw_accuracy(found, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 3.4), layout="constrained")
    errors, roc, pr = figure.subplots(1, 3)
    names = [name.replace(" ", "\n") for name in found]
    errors.boxplot([np.log(table["SSE"]) for table in found.values()], tick_labels=names)
    for name, table in found.items():
        roc.plot(GRID, table["ROC"].mean(), label=name)
        pr.plot(GRID, table["PR"].mean())
    errors.set(ylabel="log SSE")
    roc.set(xlabel="False positive rate", ylabel="True positive rate")
    pr.set(xlabel="Recall", ylabel="Precision")
    roc.legend(frameon=False)
    figure.savefig(path, dpi=100)


def three_groups(truth, n_samples, random, **keywords):
    labels = np.arange(n_samples) % 3
    result = fit_dingo(truth.sample(THREE_GROUPS[labels], random), labels, **keywords)
    return networks_of(result), np.array([truth.network(x) for x in THREE_GROUPS])


def continuous(truth, n_samples, random, **keywords):
    """Ages run from 20 to 80, and the networks are read at 25, 50 and 75."""

    def covariates(ages):
        return np.column_stack([np.ones(len(ages)), (ages - 50) / 30])

    ages, chosen = random.uniform(20, 80, n_samples), np.array([25, 50, 75])
    result = fit_dingo(truth.sample(covariates(ages), random), ages, **keywords)
    networks = to_condensed(np.array([result.network_at(NETWORK, age) for age in chosen]))
    return networks, np.array([truth.network(x) for x in covariates(chosen)])


def recovery_of(design, has_global, n_samples, count, **keywords):
    """Correlate fitted with true networks, and their departures from the mean network."""
    random, rows = np.random.default_rng(n_samples), []
    for _ in range(count):
        truth = DingoTruth.draw(30, random, n_terms=3 if design is three_groups else 2)
        if not has_global:
            truth = replace(truth, global_component=0 * truth.global_component)
        pair = np.array(design(truth, n_samples, random, **keywords))
        changes = pair - pair.mean(axis=1, keepdims=True)
        rows.append([np.corrcoef(both.reshape(2, -1))[0, 1] for both in (pair, changes)])
    return np.mean(rows, axis=0)


def recovery_study(count, _):
    fits = {
        "no G; `penalty=1`": (False, {"penalty": 1}),
        "scale-free G; defaults": (True, {}),
        'scale-free G; `residuals="regression"`': (True, {"residuals": "regression"}),
    }
    for design in (three_groups, continuous):
        for name, (has_global, keywords) in fits.items():
            row = {"design": design.__name__, "truth and fit": name}
            for n_samples in (150, 600, 2400):
                networks, changes = recovery_of(design, has_global, n_samples, count, **keywords)
                row[f"n = {n_samples}"] = f"{networks:.2f} / {changes:.2f}"
            yield row


STUDIES = {"accuracy": accuracy_study, "recovery": recovery_study}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("--datasets", type=int, default=100)
    parser.add_argument("--figure", help="a PNG file for the curves; needs matplotlib")
    arguments = parser.parse_args()
    show(STUDIES[arguments.study](arguments.datasets, arguments.figure))
