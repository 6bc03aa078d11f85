"""Time reading and matching a 20,000 by 500 matrix, as a ratio to a plain ``pandas.read_csv``.

Run with ``python benchmarks/reading.py``. Each measurement has a fresh process, so the time
includes loading the identifier table, though not importing libraries.
"""

import importlib
import multiprocessing
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

from dnapath_widgets import Pathways, reactome, read_expression
from dnapath_widgets.data import BUNDLED
from dnapath_widgets.data.matching import match_pathways

N_GENES, N_SAMPLES, REPEATS = 20_000, 500, 3

Reader = Callable[[Path, Pathways, dict[str, str]], None]


def with_pandas(path: Path, pathways: Pathways, dialect: dict[str, str]) -> None:
    pd.read_csv(path, index_col=0, **dialect)


def with_package(path: Path, pathways: Pathways, dialect: dict[str, str]) -> None:
    match_pathways(pathways, read_expression(path).var_names.unique())


def peak_bytes() -> int:
    """Read this process's peak memory, which unlike getrusage's is not inherited (Linux only)."""
    status = Path("/proc/self/status")
    return 1024 * int(status.read_text().split("VmHWM:")[1].split()[0]) if status.exists() else 0


def measure(read: Reader, path: Path, dialect: dict[str, str]) -> tuple[float, int]:
    for library in ("anndata", "clevercsv"):
        importlib.import_module(library)
    pathways = reactome()
    before, start = peak_bytes(), time.perf_counter()
    read(path, pathways, dialect)
    return time.perf_counter() - start, peak_bytes() - before


def in_fresh_process(read: Reader, path: Path, dialect: dict[str, str]) -> tuple[float, int]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measure, read, path, dialect).result()


def cases() -> dict[str, tuple[pd.DataFrame, dict[str, str]]]:
    rng = np.random.default_rng(0)
    genes = pd.read_csv(BUNDLED / "ids.tsv.gz", sep="\t").head(N_GENES)
    samples = [f"S{number}" for number in range(N_SAMPLES)]
    logs = pd.DataFrame(rng.normal(8, 2, (N_GENES, N_SAMPLES)).round(4), genes["symbol"], samples)
    counts = pd.DataFrame(rng.poisson(2**logs), genes["entrez"], samples)
    return {
        "log values, symbols": (logs, {"sep": "\t"}),
        "half the samples": (logs.iloc[:, : N_SAMPLES // 2], {"sep": "\t"}),
        "counts, Entrez": (counts, {"sep": ","}),
        "decimal commas": (logs, {"sep": ";", "decimal": ","}),
        "genes in columns": (logs.T, {"sep": ","}),
    }


def main() -> None:
    print(f"{'':22}{'file':>8}{'pandas':>9}{'ours':>9}{'ratio':>7}{'memory':>9}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "matrix.txt")
        for name, (frame, dialect) in cases().items():
            frame.to_csv(path, **dialect)
            runs = [
                (
                    in_fresh_process(with_pandas, path, dialect)[0],
                    *in_fresh_process(with_package, path, dialect),
                )
                for _ in range(REPEATS)
            ]
            plain, ours, memory = map(median, zip(*runs, strict=True))
            print(
                f"{name:22}{path.stat().st_size / 1e6:5.0f} MB{plain:7.2f} s{ours:7.2f} s"
                f"{ours / plain:7.2f}{memory / 1e6:6.0f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main()
