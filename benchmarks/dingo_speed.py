"""DINGO and the graphical lasso, against R's iDINGO and glasso where they are installed.

python -m benchmarks.dingo_speed {idingo | large | glasso | reactome} [--every N]

`idingo` takes iDINGO's glioblastoma example from $DNAPATH_TEST_DATA, or else simulates its size.
"""

import argparse
import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from timeit import repeat

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import dnapath_widgets as dw
from dnapath_widgets.core.glasso import ROUGH_TOLERANCE, glasso
from dnapath_widgets.simulation.dingo import DingoTruth

from .dingo_simulation import TWO_GROUPS, fit_dingo
from .report import show

ABSENT = "not installed"
# iDINGO takes seconds for each bootstrap, so it runs few and its time is scaled to 100.
IDINGO_BOOTSTRAPS = 3
IDINGO = f"""
fit <- system.time(dingo(x[, -1], x[, 1], diff.score = FALSE, verbose = FALSE))[1]
both <- system.time(dingo(x[, -1], x[, 1], B = {IDINGO_BOOTSTRAPS}, verbose = FALSE, cores = 1))[1]
answer <- fit + (both - fit) * 100 / {IDINGO_BOOTSTRAPS}
"""
GLASSO = """
seconds <- function(count) system.time(for (i in 1:count) fit <<- glasso(x, {penalty}))[1] / count
count <- ceiling(0.1 / max(seconds(1), 0.001))
answer <- c(min(replicate(3, seconds(count))), fit$wi)
"""


def cpu_seconds(work, repeats=3):
    """Count CPU seconds, here as in R, which other work on the machine barely changes."""
    return min(repeat(work, timer=process_time, repeat=repeats, number=1))


def in_r(package, matrix, code):
    """Run code that turns the matrix `x` into the numbers `answer`, if R has the package."""
    check = ["Rscript", "-e", f"library({package})"]
    if not shutil.which("Rscript") or subprocess.run(check, capture_output=True).returncode:
        return None
    with TemporaryDirectory() as folder:
        np.savetxt(Path(folder, "x"), matrix)
        script = f"library({package}); x <- as.matrix(read.table('x')){code}write(answer, 'y', 1)"
        Path(folder, "run.R").write_text(script)
        one_core = os.environ | {"OMP_NUM_THREADS": "1"}
        subprocess.run(
            ["Rscript", "run.R"], cwd=folder, env=one_core, check=True, capture_output=True
        )
        return np.loadtxt(Path(folder, "y"), ndmin=1)


def simulated(n_samples, n_genes):
    random, labels = np.random.default_rng(0), np.arange(n_samples) % 2
    return DingoTruth.draw(n_genes, random).sample(TWO_GROUPS[labels], random), labels


def costs(values, labels, repeats, **keywords):
    """Time `compare` on one core, with one relabelling and with the usual number."""
    fit_dingo(values[:, :5], labels, **keywords)
    usual = dw.METHODS["dingo"].n_permutations

    def seconds(count):
        counts = {"n_bootstraps": 100, "n_permutations": count, "max_permutations": count}
        return cpu_seconds(lambda: fit_dingo(values, labels, **counts, **keywords), repeats)

    fit = seconds(1)
    return {"fit and 100 bootstraps, s": fit, f"{usual} permutations, s": seconds(usual) - fit}


def idingo_study(_):
    if folder := os.environ.get("DNAPATH_TEST_DATA"):
        values, x = (
            pd.read_csv(Path(folder, "reference", "gbm", name), index_col=0).to_numpy()
            for name in ("expression.csv", "groups.csv")
        )
        name, labels = "glioblastoma", (x[:, 0] == -1) * 1
    else:
        name, (values, labels) = "simulated", simulated(156, 18)
    peer = in_r("iDINGO", np.column_stack([1 - 2 * labels, values]), IDINGO)
    for align in (False, "auto"):
        ours = costs(values, labels, 5, align=align)
        ratio = ABSENT if peer is None else round(peer[0] / ours["fit and 100 bootstraps, s"])
        scaled = ABSENT if peer is None else round(peer[0])
        yield {"data": name, "align": align, **ours, "iDINGO, scaled, s": scaled, "ratio": ratio}


def large_study(_):
    cohort = dw.example()
    variable = cohort.X[:, np.argsort(-cohort.X.var(axis=0))[:600]]
    yield {"data": "simulated, 150 by 600", **costs(*simulated(150, 600), 1)}
    yield {"data": "example, 128 by 600", **costs(variable, cohort.obs["lineage"].to_numpy(), 1)}


def glasso_study(_):
    values = dw.example().X
    for n_genes, penalty in (
        (30, 0.3),
        (30, 0.05),
        (100, 0.3),
        (100, 0.05),
        (300, 0.3),
        (300, 0.1),
    ):
        matrix = np.corrcoef(
            values[:, np.random.default_rng(0).permutation(len(values.T))[:n_genes]].T
        )
        exact = glasso(matrix, penalty).precision.ravel()
        error = np.abs(glasso(matrix, penalty, ROUGH_TOLERANCE).precision.ravel() - exact).max()
        ours = cpu_seconds(lambda m=matrix, p=penalty: glasso(m, p, ROUGH_TOLERANCE), 5)
        tight = cpu_seconds(lambda m=matrix, p=penalty: glasso(m, p))
        row = {"genes": n_genes, "penalty": penalty, "ms": 1000 * ours, "error": f"{error:.0e}"}
        if (peer := in_r("glasso", matrix, GLASSO.format(penalty=penalty))) is None:
            yield row | {"ratio": ABSENT}
        else:
            row["R's error"] = f"{np.abs(peer[1:] - exact).max():.0e}"
            yield row | {"ratio": peer[0] / ours, "ratio at 1e-7": peer[0] / tight}


def reactome_study(every):
    """Run every method with its defaults, and count the seconds of all cores."""
    data, pathways = dw.example(), dict(list(dw.reactome().items())[::every])
    quick = {"n_permutations": 1, "max_permutations": 1}
    seconds = {}
    for method in dw.METHODS:
        keywords = {"groupby": "lineage", "method": method, "progress": False}
        dw.compare(data, dw.reactome().search("DAP12"), **keywords, **quick)
        started = process_time()
        table = dw.compare(data, pathways, **keywords).pathways
        seconds[method] = process_time() - started
        found = {"pathways": len(table), "found": int((table["padj"] <= 0.05).sum())}
        yield {
            "method": method,
            **found,
            "CPU s": seconds[method],
            "ratio": seconds[method] / seconds["dnapath"],
        }


STUDIES = {
    "idingo": idingo_study,
    "large": large_study,
    "glasso": glasso_study,
    "reactome": reactome_study,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument(
        "--every", type=int, default=10, help="time all methods on every Nth pathway"
    )
    arguments = parser.parse_args()
    with threadpool_limits(1):
        show(STUDIES[arguments.study](arguments.every), digits=3)
