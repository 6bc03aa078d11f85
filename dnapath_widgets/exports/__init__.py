"""A result in the formats of other programs. None holds a sample's values."""

from pathlib import Path

from ..errors import InputError
from ..results.drafts import ending, holds_other_work
from ..results.result import Result
from ..wording import listed
from .folder import write_folder
from .graphml import is_our_graphml, write_graphml
from .report import is_our_report, write_report
from .workbook import is_our_workbook, write_workbook

# By ending: what writes the format, and what recognises an earlier export in it.
FORMATS = {
    ".xlsx": (write_workbook, is_our_workbook),
    ".html": (write_report, is_our_report),
    ".graphml": (write_graphml, is_our_graphml),
}

__all__ = ["FORMATS", "check_replaceable", "export"]


def export(result: Result, path: Path) -> None:
    """Write a workbook, a report, a network or a folder of CSV files, as `path`'s ending says.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> import dnapath_widgets as dw
    >>> pathways = dw.reactome().search("DAP12")
    >>> options = {"groupby": "lineage", "background": False, "progress": False}
    >>> result = dw.compare(dw.example(), pathways, **options)
    >>> with TemporaryDirectory() as folder:
    ...     export(result, Path(folder))
    ...     sorted(file.name for file in Path(folder).glob("gene*"))
    ['gene_summary.csv', 'genes.csv']
    """
    path = path.expanduser()
    if not path.resolve().parent.is_dir():
        raise InputError(f"There is no folder '{path.parent}' to export to. Make it first.")
    if ending(path) in FORMATS:
        check_replaceable(path)
        write, _ = FORMATS[ending(path)]
        write(result, path)
    elif path.is_dir() or not (path.exists() or ending(path)):
        write_folder(result, path)
    else:
        raise InputError(
            f"Cannot export to '{path}'. The endings are {listed(FORMATS)}; a folder, or a new "
            "name without an ending, takes CSV files."
        )


def check_replaceable(path: Path) -> None:
    """Refuse to replace a file, such as the workbook of counts, that no export wrote."""
    _, is_ours = FORMATS[ending(path)]
    if holds_other_work(path, is_ours):
        raise InputError(f"'{path}' exists and is no earlier export. Choose another name.")
