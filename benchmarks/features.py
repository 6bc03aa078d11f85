"""Every measure, method and design, from Python and through `dnapath run`, on two inputs.

Both interfaces read the same files, test with the defaults on all cores and save the result.
The command line also pays for starting Python.
"""

import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import dnapath_widgets as dw

from .report import best_seconds, main
from .yardstick import cohort

DNAPATH = Path(sys.executable).with_name("dnapath")
# Samples in each group, and the sizes of the pathways.
INPUTS = {"small": (24, [6, 11, 17]), "large": (300, [*range(12, 60, 3), 75, 110])}
# Slow measures and methods get a few permutations, as their time is in proportion to those.
FEW_PERMUTATIONS = 3
DESIGNS = {
    "covariates": {"covariates": ["age", "batch"]},
    "pairs": {"paired_by": "subject"},
    "strata": {"strata": "batch"},
    "three groups": {"groupby": "batch"},
    "group probabilities": {"groupby": ["one", "other"]},
    "continuous, DINGO": {"groupby": "age", "method": "dingo", "n_permutations": FEW_PERMUTATIONS},
}


def write_input(folder, n_samples, sizes):
    genes = [f"g{number}" for number in range(sum(sizes))]
    table, _ = cohort(genes, (n_samples, n_samples), seed=1)
    random, order = np.random.default_rng(1), np.arange(len(table))
    one = random.random(len(table)).round(2)
    samples = {
        "group": order % 2,
        "subject": order // 2,
        "batch": order % 3,
        "age": random.normal(50, 10, len(table)),
        "one": one,
        "other": 1 - one,
    }
    folder.mkdir()
    table.T.round(4).to_csv(folder / "values.csv", index_label="gene")
    pd.DataFrame(samples, table.index).to_csv(folder / "samples.csv", index_label="sample")
    sets = np.split(genes, np.cumsum(sizes)[:-1])
    lines = ["\t".join([f"set {len(members)}", "", *members]) for members in sets]
    (folder / "sets.gmt").write_text("\n".join(lines))
    return folder


def from_python(folder, keywords):
    data = dw.read_expression(
        folder / "values.csv", samples=folder / "samples.csv", genes_in="rows"
    )
    pathways = dw.read_pathways(folder / "sets.gmt")
    dw.compare(data, pathways, progress=False, **keywords).save(folder / "result.dnapath")


def from_command_line(folder, keywords):
    words = ["run", "values.csv", "--genes-in", "rows", "--out", "result.dnapath"]
    for name, value in (keywords | {"samples": "samples.csv", "pathways": "sets.gmt"}).items():
        words += ["--" + name.replace("_", "-"), *map(str, np.atleast_1d(value))]
    subprocess.run([DNAPATH, *words], cwd=folder, check=True, capture_output=True)


def timings(features):
    with TemporaryDirectory() as root:
        folders = {name: write_input(Path(root, name), *shape) for name, shape in INPUTS.items()}
        for feature, own in features.items():
            keywords, row = {"groupby": "group"} | own, {"Feature": feature}
            from_python(folders["small"], keywords)  # Compiles.
            for size, folder in folders.items():
                for name, run in (("Python", from_python), ("command", from_command_line)):
                    row[f"{size}, {name}"] = best_seconds(partial(run, folder, keywords), 1)
            yield row


def each_of(keyword, records):
    few = {"n_permutations": FEW_PERMUTATIONS, "max_permutations": FEW_PERMUTATIONS}
    return {
        name: {keyword: name} | (few if record.n_permutations < 999 else {})
        for name, record in records.items()
    }


STUDIES = {
    "measures": lambda: timings(each_of("measure", dw.MEASURES)),
    "methods": lambda: timings(each_of("method", dw.METHODS)),
    "designs": lambda: timings(DESIGNS),
}

if __name__ == "__main__":
    main(STUDIES)
