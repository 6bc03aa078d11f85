"""Every reader, the preparation of values and the matching of genes, beside plain library calls.

python -m benchmarks.reading [expression | annotations | preparation | bundled]

A baseline is told the file's dialect and checks nothing. A ratio above 1 means that it is faster.
"""

import gzip
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import xlsxwriter
from scipy.sparse import csr_matrix

import dnapath_widgets as dw
from dnapath_widgets.bundled import BUNDLED
from dnapath_widgets.genesets.matching import match_pathways
from dnapath_widgets.prepare.values import prepare_values

from .report import best_seconds, main

SMALL, LARGE = (2_000, 20), (20_000, 500)
# Workbooks and single samples' files are slow to write, and rarely come in larger sizes.
MEDIUM = (20_000, 50)
GENES = pd.read_csv(BUNDLED / "ids.tsv.gz", sep="\t", dtype=object, na_filter=False)
read_tsv = partial(pd.read_csv, sep="\t", index_col=0)


def log_values(n_genes, n_samples):
    rng = np.random.default_rng(0)
    values = rng.normal(rng.normal(7, 2, (n_genes, 1)), 1, (n_genes, n_samples)).round(4)
    genes = pd.Index(GENES["symbol"][:n_genes], name="gene")
    return pd.DataFrame(values, genes, [f"GSM{number}" for number in range(n_samples)])


def as_counts(logs):
    return (2**logs).astype(int)


def as_text(frame, separator="\t"):
    text = pa.BufferOutputStream()
    options = pyarrow.csv.WriteOptions(
        include_header=False, delimiter=separator, quoting_style="none"
    )
    pyarrow.csv.write_csv(pa.table(frame.reset_index()), text, options)
    header = separator.join([frame.index.name or "", *frame.columns])
    return f"{header}\n{text.getvalue().to_pybytes().decode()}"


def saved(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def delimited(spell, name="values.txt", **dialect):
    def save(folder, logs):
        path = saved(folder / name, spell(logs))
        return partial(dw.read_expression, path), partial(read_tsv, path, **dialect)

    return save


def from_r(logs):
    header, *rows = as_text(logs.rename('"{}"'.format, axis=1), " ").splitlines()
    return "\n".join([header.partition(" ")[2], *('"' + row.replace(" ", '" ', 1) for row in rows)])


def series_matrix(logs):
    sexes = "\t".join(f'"sex: {"FM"[number % 2]}"' for number in range(logs.shape[1]))
    return (
        f"!Sample_characteristics_ch1\t{sexes}\n!series_matrix_table_begin\n"
        f"{as_text(logs.rename_axis('ID_REF'))}!series_matrix_table_end\n"
    )


def gct(folder, logs):
    n_genes, n_samples = logs.shape
    table = as_text(logs.assign(Description="na")[["Description", *logs]])
    path = saved(folder / "values.gct", f"#1.2\n{n_genes}\t{n_samples}\n{table}")
    labels = saved(folder / "labels.cls", f"{n_samples} 2 1\n# a b\n" + "0 1 " * (n_samples // 2))
    return partial(dw.read_expression, path, labels), partial(read_tsv, path, skiprows=2)


def workbook(folder, logs):
    with xlsxwriter.Workbook(path := folder / "values.xlsx", {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["gene", *logs], *logs.itertuples()]):
            sheet.write_row(number, 0, row)
    return partial(dw.read_expression, path), partial(pd.read_excel, path, engine="calamine")


def h5ad(folder, logs, store=np.ascontiguousarray):
    data = anndata.AnnData(logs.T)
    data.X = store(data.X)
    with anndata.settings.override(allow_write_nullable_strings=True):
        data.write_h5ad(path := folder / "values.h5ad")
    return partial(dw.read_expression, path), lambda: anndata.read_h5ad(path).to_df()


def parquet(folder, logs):
    logs.to_parquet(path := folder / "values.parquet")
    return partial(dw.read_expression, path), partial(pd.read_parquet, path)


def several_files(folder, logs, n_files=None):
    counts = as_counts(logs)
    parts = np.array_split(counts.columns, n_files or counts.shape[1])
    paths = [saved(folder / f"{part[0]}.tsv", as_text(counts[part])) for part in parts]
    return partial(dw.read_expression, paths), lambda: pd.concat(map(read_tsv, paths), axis=1)


EXPRESSION = {
    "Tabs": delimited(as_text),
    "Commas, counts": delimited(lambda logs: as_text(as_counts(logs), ","), sep=","),
    "Decimal commas": delimited(
        lambda logs: as_text(logs, ";").replace(".", ","), sep=";", decimal=","
    ),
    "R's `write.table`": delimited(from_r, sep=" "),
    "UTF-16, CRLF": delimited(
        lambda logs: as_text(logs).replace("\n", "\r\n").encode("utf-16"), encoding="utf-16"
    ),
    "Genes in columns": delimited(lambda logs: as_text(logs.T)),
    "gzip": delimited(lambda logs: gzip.compress(as_text(logs).encode(), 1), "values.txt.gz"),
    "GEO series matrix": delimited(series_matrix, comment="!"),
    "GCT and CLS": gct,
    "Parquet": parquet,
    "h5ad": h5ad,
    "h5ad, sparse": partial(h5ad, store=lambda logs: csr_matrix(np.floor(logs - 7).clip(0))),
    "One file per group": partial(several_files, n_files=2),
    "One file per sample": several_files,
    "Excel": workbook,
}


def row(work, sizes, prepare):
    """Time ``prepare(folder, *size)``'s two functions, ours and the baseline, at both sizes."""
    cells = {"Work": work}
    for label, size in zip(("Small", "Large"), sizes, strict=True):
        with tempfile.TemporaryDirectory() as folder:
            ours, plain = (best_seconds(run, 2) for run in prepare(Path(folder), *size))
        shape = " × ".join(f"{length:,}" for length in size)
        cells |= {
            label: shape,
            f"{label}, ms": f"{1000 * ours:,.0f}",
            f"{label}, ratio": ours / plain,
        }
    return cells


def on_log_values(prepare):
    return lambda folder, *size: prepare(folder, log_values(*size))


def expression_study():
    """Genes by samples, beside pandas' or anndata's reader."""
    for name, save in EXPRESSION.items():
        large = MEDIUM if save in (workbook, several_files) else LARGE
        yield row(name, (SMALL, large), on_log_values(save))


def sample_sheet(folder, n_samples, n_columns):
    logs = log_values(20, n_samples)
    labels = np.random.default_rng(0).choice(["low", "mid", "high"], (n_samples, n_columns))
    sheet = pd.DataFrame(labels, logs.columns.rename("sample")).add_prefix("trait")
    paths = saved(folder / "x.tsv", as_text(logs)), saved(folder / "sheet.tsv", as_text(sheet))
    return partial(dw.read_expression, *paths), lambda: read_tsv(paths[0]).T.join(
        read_tsv(paths[1])
    )


def random_sets(n_sets, n_genes, identifier="symbol"):
    rng, genes = np.random.default_rng(0), GENES[identifier].to_numpy()
    return {f"Set {number}": rng.choice(genes, n_genes).tolist() for number in range(n_sets)}


def gmt(folder, *size, transposed=False):
    rows = [[name, "na", *genes] for name, genes in random_sets(*size).items()]
    text = "\n".join(map("\t".join, zip(*rows, strict=True) if transposed else rows))
    path = saved(folder / ("sets.gmx" if transposed else "sets.gmt"), text)

    def plain():
        rows = [line.split("\t") for line in path.read_text().splitlines()]
        return {row[0]: set(row[2:]) for row in (zip(*rows, strict=True) if transposed else rows)}

    return partial(dw.read_pathways, path), plain


def pairs(folder, *size, header, line, identifier, columns):
    lines = (
        line.format(number=number, name=name, gene=gene)
        for number, (name, genes) in enumerate(random_sets(*size, identifier).items())
        for gene in genes
    )
    path = saved(folder / "sets.txt", header + "\n".join(lines))

    def plain():
        table = pd.read_csv(path, sep="\t", header=None, dtype=object)
        return table.groupby(columns[0])[columns[1]].agg(set)

    return partial(dw.read_pathways, path), plain


def chip(folder, n_probes):
    symbols = np.resize(GENES["symbol"], n_probes)
    lines = (f"{number}_at\t{symbol}\ta protein" for number, symbol in enumerate(symbols))
    path = saved(folder / "x.chip", "Probe Set ID\tGene Symbol\tGene Title\n" + "\n".join(lines))
    return partial(dw.read_mapping, path), partial(read_tsv, path)


def annotations_study():
    """Samples by traits, sets by genes, and probes, beside pandas or `str.split`."""
    yield row("Sample sheet, joined", ((20, 5), (5_000, 50)), sample_sheet)
    sizes = (50, 100), (5_000, 100)
    yield row("GMT", sizes, gmt)
    yield row("GMX", sizes, partial(gmt, transposed=True))
    table = {"header": "pathway\tgene\n", "line": "{name}\t{gene}", "identifier": "symbol"}
    yield row("Table of pathways and genes", sizes, partial(pairs, **table, columns=(0, 1)))
    line = "{gene}\tR-HSA-{number}\thttps://reactome.org/\t{name}\tTAS\tHomo sapiens"
    mapping = {"header": "", "line": line, "identifier": "entrez"}
    yield row("Reactome's mapping file", sizes, partial(pairs, **mapping, columns=(3, 0)))
    yield row("Table of probes", ((2_000,), (55_000,)), chip)


def normalising(folder, logs):
    counts = as_counts(logs).T.astype(float)

    def plain():
        array = counts.to_numpy()
        logged = np.log(array[:, (array > 0).all(axis=0)])
        array = array / np.exp(np.median(logged - logged.mean(axis=0), axis=1, keepdims=True))
        return np.log2(1 + array[:, (array >= 10).mean(axis=0) >= 0.1])

    return partial(prepare_values, counts), plain


def matching(folder, n_pathways, n_genes, identifier):
    everything = dw.reactome(min_genes=5, max_genes=300, merge=None)
    pathways = everything.select(list(everything)[:n_pathways])
    genes = pd.Index(GENES[identifier][:n_genes].str.partition("|")[0])

    def plain():
        lookup = dict(zip(GENES["symbol"], genes, strict=False))
        return [[lookup[gene] for gene in each if gene in lookup] for each in pathways.values()]

    return partial(match_pathways, pathways, genes.unique()), plain


def preparation_study():
    """Genes by samples beside NumPy, and pathways by genes beside a ready-made dict."""
    yield row("Normalising counts", (SMALL, LARGE), on_log_values(normalising))
    for name in ("symbol", "entrez", "ensembl"):
        prepare = partial(matching, identifier=name)
        yield row(f"Matching Reactome to {name}", ((50, 2_000), (2_000, 20_000)), prepare)


def bundled_study():
    """The first call in a process that has imported pandas, beside that import."""
    script = (
        "from time import perf_counter as now; start = now(); import pandas; ready = now(); "
        "import dnapath_widgets as dw; {}; print(now() - ready, ready - start)"
    )
    for call in ("dw.example()", "dw.reactome()", "dw.reactome(min_genes=1, max_genes=None)"):
        command = [sys.executable, "-c", script.format(call)]
        ours, plain = min(tuple(map(float, subprocess.check_output(command).split())) for _ in "ab")
        yield {"Call": f"`{call}`", "s": ours, "Ratio to `import pandas`": ours / plain}


STUDIES = {
    "expression": expression_study,
    "annotations": annotations_study,
    "preparation": preparation_study,
    "bundled": bundled_study,
}

if __name__ == "__main__":
    main(STUDIES)
