"""Times other implementations, where they are installed, on one core."""

import os
import shutil
import subprocess
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd

from .report import best_seconds

# `x` is one pathway's values, `g` the groups as 1 and 2, and `B` the number of permutations.
_R_SCRIPT = """
if (!({available})) quit(status = 3)
arguments <- commandArgs(TRUE)
g <- scan(arguments[1], quiet = TRUE)
B <- {n_permutations}
permute <- function(f) for (b in 1:B) {{ h <- sample(g); f(x[h == 1, ]) - f(x[h == 2, ]) }}
pathways <- lapply(arguments[-1], function(path) as.matrix(read.csv(path)))
x <- pathways[[1]]
invisible(capture.output(invisible({call})))
cat(system.time(for (x in pathways) capture.output(invisible({call})))[["elapsed"]])
"""


def r_seconds(available, call, pathways, labels, n_permutations):
    """Return R's seconds for one pathway and permutation, or None where it lacks the peer."""
    if shutil.which("Rscript") is None:
        return None
    order = np.argsort(labels, kind="stable")
    with tempfile.TemporaryDirectory() as folder:
        script, groups, *files = (Path(folder, f"{k}") for k in range(len(pathways) + 2))
        script.write_text(
            _R_SCRIPT.format(available=available, call=call, n_permutations=n_permutations)
        )
        np.savetxt(groups, labels[order] + 1)
        for file, values in zip(files, pathways, strict=True):
            pd.DataFrame(values[order]).to_csv(file, index=False)
        one_core = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        run = subprocess.run(
            ["Rscript", script, groups, *files], capture_output=True, text=True, env=one_core
        )
    if run.returncode == 3:
        return None
    if run.returncode:
        raise RuntimeError(run.stderr)
    return float(run.stdout.split()[-1]) / len(pathways) / n_permutations


def has(package):
    return f'requireNamespace("{package}", quietly = TRUE)'


def dcona_seconds(*workload):
    """Return DCoNA's seconds for one pathway and permutation, or None where it is missing."""
    if find_spec("dcona") is None:
        return None
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_time_dcona, *workload).result()


def _time_dcona(correlation, pathways, labels, n_permutations):
    import dcona

    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Its C++ prints progress bars.
    samples = [f"s{number}" for number in range(len(labels))]
    groups = pd.DataFrame({"Sample": samples, "Group": labels.astype(str)})

    def run(repeats):
        for values in pathways:
            table = pd.DataFrame(values.T, columns=samples).add_prefix("g", axis=0)
            dcona.ztest(
                table, groups, "0", "1", correlation, repeats_number=repeats, process_number=1
            )

    # The difference leaves out DCoNA's set-up, which favours it.
    once, twice = (best_seconds(partial(run, k * n_permutations), 2) for k in (1, 2))
    return (twice - once) / len(pathways) / n_permutations
