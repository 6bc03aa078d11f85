"""Times each export of the whole example, against writing its edges with pandas' `to_csv`.

python -m benchmarks.exports [RESULT]
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import pandas as pd

import dnapath_widgets as dw

from .report import show

TARGETS = ("tables", "result.graphml", "result.xlsx", "result.html")


def cpu_seconds(work, *arguments):
    started = process_time()
    work(*arguments)
    return process_time() - started


def edges_by_pandas(result, path):
    pd.concat({name: result.edges(name) for name in result.pathways.index}).to_csv(path)


def timings(result, folder):
    yardstick = cpu_seconds(edges_by_pandas, result, folder / "edges.csv")
    for name in TARGETS:
        seconds = cpu_seconds(result.export, folder / name)
        files = [folder / name, *folder.glob(f"{name}/*")]
        size = sum(file.stat().st_size for file in files if file.is_file()) / 1e6
        yield {"export": name, "CPU seconds": seconds, "ratio": seconds / yardstick, "MB": size}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("result", nargs="?", help="a .dnapath file (default: run the example)")
    path = parser.parse_args().result
    result = dw.load(path) if path else dw.compare(dw.example(), dw.reactome(), groupby="lineage")
    with TemporaryDirectory() as folder:
        show(timings(result, Path(folder)), digits=1)
