"""Every method, platform chains, survival and the simulators, with their defaults, on one core.

python -m benchmarks.methods_speed [methods | idingo | platforms | survival | simulators]

If iDINGO is in a library of its own, name that in R_LIBS.
"""

import os
import shutil
import subprocess

import numpy as np
import pandas as pd
from statsmodels.duration.hazard_regression import PHReg

import dnapath_widgets as dw
from dnapath_widgets.analysis.platforms import plan_platforms
from dnapath_widgets.analysis.resources import single_threaded_blas
from dnapath_widgets.simulation.dingo import DingoTruth

from .dingo_simulation import TWO_GROUPS
from .report import best_seconds, main
from .yardstick import cohort, reactome_workload

ONE_CORE = {"n_jobs": 1, "progress": False}
# iDINGO 1.0.4 on its own example of this size takes about 4 s to fit and 4 s for each bootstrap.
IDINGO_SHAPE, IDINGO_STATED_SECONDS = (156, 18), 4 + 100 * 4
# A bootstrap refits the model, in a time that varies too much for a few to stand for 100. So the
# first fit (110 iterations, against their mean of 121) is counted 101 times. R also gives the data.
IDINGO = """
if (!requireNamespace("iDINGO", quietly = TRUE)) quit()
data(gbm, package = "iDINGO")
run <- function() iDINGO::dingo(gbm[, -1], gbm[, 1], diff.score = FALSE, verbose = FALSE)
write(system.time(capture.output(invisible(run())))[["user.self"]] * 101, "")
write.table(gbm, row.names = FALSE, col.names = FALSE)
"""


def seconds(work):
    """Repeat work that is quick, as its first run may mostly be imports."""
    with single_threaded_blas():
        first = best_seconds(work, 1)
        return first if first > 2 else min(first, best_seconds(work, 2))


def method_rows(name, planner, runner, *arguments, methods=dw.METHODS, **keywords):
    taken = {}
    for method in methods:
        chosen = keywords | {"method": method}
        forecast = planner(*arguments, **chosen).seconds(n_jobs=1)  # It also compiles the kernels.
        taken[method] = seconds(lambda chosen=chosen: runner(*arguments, **chosen, **ONE_CORE))
        yield {
            "Input": name,
            "Method": method,
            "s": taken[method],
            "Ratio to dnapath": taken[method] / taken["dnapath"],
            "Forecast, s": forecast,
        }


def methods_study():
    example, reactome = dw.example(), dw.reactome()
    most_variable = example[:, np.argsort(-example.X.var(axis=0))[:200]]
    table, groups, pathways = reactome_workload(every=300)
    inputs = {
        "2 pathways, 128 samples": (example, reactome.search("DAP12"), "lineage"),
        "Every 40th pathway, 128 samples": (example, dict(list(reactome.items())[::40]), "lineage"),
        "Every 300th pathway, 498 samples": (table, pathways, groups),
        "200 genes, 128 samples": (most_variable, None, "lineage"),
    }
    for name, (data, gene_sets, groupby) in inputs.items():
        yield from method_rows(name, dw.plan, dw.compare, data, gene_sets, groupby=groupby)


def dingo_data(n_samples, n_genes):
    random, labels = np.random.default_rng(0), np.arange(n_samples) % 2
    return DingoTruth.draw(n_genes, random).sample(TWO_GROUPS[labels], random), labels


def idingo_example():
    """Return where iDINGO's seconds come from, the seconds, and the values and their groups."""
    one_core = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    command = ["Rscript", "-e", IDINGO]
    output = shutil.which("Rscript") and subprocess.check_output(command, text=True, env=one_core)
    if not output:
        return "not installed; stated", IDINGO_STATED_SECONDS, dingo_data(*IDINGO_SHAPE)
    taken, *rows = output.splitlines()
    table = np.loadtxt(rows)
    return "101 times its fit", float(taken), (table[:, 1:], table[:, 0])


def fit_row(values, labels, align):
    """Time a fit and 100 bootstraps."""
    table, groups = pd.DataFrame(values), pd.Series(labels)
    fixed = {"method": "dingo", "n_permutations": 1, "max_permutations": 1, "scale": "log"}
    ours = seconds(
        lambda: dw.compare(table, None, groupby=groups, align=align, **fixed, **ONE_CORE)
    )
    return {"Samples": len(values), "Genes": len(values.T), "align": align, "s": ours}


def idingo_study():
    source, peer, example = idingo_example()
    for align in (False, "auto"):
        row = fit_row(*example, align)
        yield row | {"iDINGO, s": f"{peer:.0f} ({source})", "Ratio": f"{peer / row['s']:,.0f}"}
    yield fit_row(*dingo_data(150, 600), "auto") | {"iDINGO, s": "not run", "Ratio": ""}


def platforms_study():
    for sizes, n_features in (((20, 20), 15), ((176, 322), 60)):
        table, groups = cohort([f"f{number}" for number in range(3 * n_features)], sizes)
        platforms = {name: table.iloc[:, k::3] for k, name in enumerate(["DNA", "RNA", "protein"])}
        name = f"A chain of 3 × {n_features} features, {len(table)} samples"
        keywords = {"groupby": groups, "chain": True, "methods": ("dnapath", "dingo")}
        yield from method_rows(name, plan_platforms, dw.compare_platforms, platforms, **keywords)


def survival_row(n_patients, n_genes):
    """The baseline is statsmodels, timed on a few genes and scaled to all."""
    table, random = (
        cohort(list(map(str, range(n_genes))), [n_patients])[0],
        np.random.default_rng(0),
    )
    days = pd.Series(random.exponential(900, n_patients).round(), table.index)
    died = pd.Series(random.random(n_patients) < 0.7, table.index)
    few = table.columns[:5]
    peer = seconds(lambda: [PHReg(days, table[[g]], died * 1, ties="efron").fit() for g in few])
    ours = seconds(lambda: dw.cox_models(table, table.columns, time=days, event=died))
    split = seconds(lambda: dw.split_by_survival(table, time=days, event=died))
    return {
        "Patients": n_patients,
        "Genes": n_genes,
        "`split_by_survival`, ms": 1000 * split,
        "`cox_models`, ms": 1000 * ours,
        "Ratio to statsmodels": f"{peer * n_genes / len(few) / ours:,.0f}",
    }


def survival_study():
    yield survival_row(150, 20)
    yield survival_row(1000, 10_000)


def simulator_row(n_samples, n_genes):
    """The baseline is NumPy's drawing of as many values from a given covariance."""
    random, covariance = np.random.default_rng(0), np.eye(n_genes)
    plain = seconds(
        lambda: random.multivariate_normal(covariance[0], covariance, n_samples, method="cholesky")
    )
    ours = seconds(lambda: dw.simulate(n_samples // 2, n_genes=n_genes, n_pathways=n_genes // 25))
    return {
        "Samples": n_samples,
        "Genes": n_genes,
        "`simulate`, s": ours,
        "Ratio to NumPy's sampling": ours / plain,
        "DINGO's model, s": seconds(lambda: dingo_data(n_samples, n_genes)),
    }


def simulators_study():
    yield simulator_row(200, 500)
    yield simulator_row(2000, 2000)


STUDIES = {
    "methods": methods_study,
    "idingo": idingo_study,
    "platforms": platforms_study,
    "survival": survival_study,
    "simulators": simulators_study,
}

if __name__ == "__main__":
    main(STUDIES)
