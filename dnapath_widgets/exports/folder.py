"""Every row of every table, as a folder of CSV files."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import pandas as pd

from ..errors import InputError
from ..results.result import Result
from ..results.storage import replacing
from ..wording import listed
from .glossary import glossary
from .methods_text import about
from .spreadsheets import csv_bytes
from .tables import edge_tables, flat_tables, stack_edges

ABOUT = "about.txt"
SIGNATURE = b"Exported by dnapath_widgets. Another export to this folder replaces these files.\n"
EDGES_AT_ONCE = 200_000


def write_folder(result: Result, folder: Path) -> None:
    tables = flat_tables(result)
    names = [*(f"{name}.csv" for name in (*tables, "edges", "columns")), ABOUT]
    _refuse_to_replace_others(folder, names)
    folder.mkdir(exist_ok=True)
    # No file takes its place until all are written, so a failure leaves an earlier export whole.
    with ExitStack() as stack:
        files = {name: stack.enter_context(replacing(folder / name)) for name in names}
        for name, table in tables.items():
            files[f"{name}.csv"].write(csv_bytes(table))
        for number, edges in enumerate(_edge_batches(result)):
            files["edges.csv"].write(csv_bytes(edges, header=number == 0))
        files["columns.csv"].write(csv_bytes(glossary(result, tables | {"edges": edges})))
        sections = (
            "\n".join(["", heading, *lines, ""]) for heading, lines in about(result).items()
        )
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
    batch: dict[str, pd.DataFrame] = {}
    rows = 0
    for pathway, edges in edge_tables(result):
        if rows >= EDGES_AT_ONCE:
            yield stack_edges(result, batch)
            batch, rows = {}, 0
        batch[pathway] = edges
        rows += len(edges)
    yield stack_edges(result, batch)
