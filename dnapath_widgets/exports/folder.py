"""Every row of every table, as a folder of CSV files."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO

import pandas as pd

from ..errors import InputError
from ..results.blocks import Columns
from ..results.drafts import replacing
from ..results.result import Result
from ..wording import listed
from .methods_text import about
from .spreadsheets import csv_bytes
from .tables import edge_counts, flat_tables, glossary, stack_edges

ABOUT = "about.txt"
SIGNATURE = b"Exported by dnapath_widgets. Another export to this folder replaces these files.\n"
EDGES_AT_ONCE = 200_000


def write_folder(result: Result, folder: Path) -> None:
    tables = flat_tables(result)
    names = [*(f"{name}.csv" for name in (*tables, "edges", "columns")), ABOUT]
    _refuse_to_replace_others(folder, names)
    is_new = not folder.exists()
    folder.mkdir(exist_ok=True)
    try:
        with replacing(*(folder / name for name in names)) as files:
            _write_files(result, tables, dict(zip(names, files, strict=True)))
    finally:
        if is_new and not any(folder.iterdir()):
            folder.rmdir()


def _write_files(
    result: Result, tables: dict[str, pd.DataFrame], files: dict[str, IO[bytes]]
) -> None:
    for name, table in tables.items():
        files[f"{name}.csv"].write(csv_bytes(table))
    for number, edges in enumerate(_edge_batches(result)):
        files["edges.csv"].write(csv_bytes(edges, header=number == 0))
    files["columns.csv"].write(csv_bytes(glossary(result, tables | {"edges": edges})))
    sections = ("\n".join(["", heading, *lines, ""]) for heading, lines in about(result).items())
    files[ABOUT].write(SIGNATURE + "".join(sections).encode())


def _refuse_to_replace_others(folder: Path, names: list[str]) -> None:
    taken = [name for name in names if (folder / name).exists()]
    if taken and not (ABOUT in taken and (folder / ABOUT).read_bytes().startswith(SIGNATURE)):
        raise InputError(
            f"Exporting to '{folder}' would replace {listed(taken)}, which no export wrote. "
            "Choose another folder."
        )


def _edge_batches(result: Result) -> Iterator[pd.DataFrame]:
    """Yield at least one table, and none that is much larger than one pathway's needs."""
    batch: dict[str, Columns] = {}
    rows = 0
    for pathway, count in edge_counts(result).items():
        if rows >= EDGES_AT_ONCE:
            yield stack_edges(result, batch)
            batch, rows = {}, 0
        batch[pathway] = result.blocks.edges(pathway)
        rows += count
    yield stack_edges(result, batch)
