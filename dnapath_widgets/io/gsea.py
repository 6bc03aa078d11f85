"""What is particular to GSEA's GCT and CLS files."""

import re

import pandas as pd

from ..errors import InputError
from ..wording import listed
from .files import File
from .table import Table

_CLS_OPENING = re.compile(rb"(\xef\xbb\xbf)?\s*(\d+[ \t]+\d+[ \t]+1\s+#|#numeric\s)")


def gct_annotations(table: Table) -> tuple[int, int | None]:
    """Count the annotation columns and rows that a GCT file declares, and check its size."""
    if len(table.preamble) < 2 or not re.fullmatch(r"#1[.,][23]", table.preamble[0][0]):
        return 0, None
    sizes = [int(size[:18]) for size in re.findall(r"\d+", " ".join(table.preamble[1]))]
    if len(sizes) not in (2, 4):
        return 0, None
    n_genes, n_samples, n_described, n_above = sizes if len(sizes) == 4 else (*sizes, 1, 0)
    found = (table.n_rows - n_above, len(table.header) - 1 - n_described)
    if found != (n_genes, n_samples):
        raise InputError(
            f"{table.name} declares {n_genes:,} genes and {n_samples:,} samples, but holds "
            f"{found[0]:,} and {found[1]:,}. Download it again, or correct its second line."
        )
    return n_described, n_above


def is_cls(file: File) -> bool:
    """Recognise a CLS file by its suffix or its first lines."""
    return file.name.lower().endswith(".cls") or _CLS_OPENING.match(file.content) is not None


def read_cls(file: File) -> pd.DataFrame:
    """Give a CLS file's groups or numeric traits as text, in the order of the samples."""
    lines = [line.strip() for line in file.lines() if line.strip()]
    if lines and lines[0].lower() == "#numeric":
        traits = re.findall(r"(?m)^#(.*)\n([^#]*)", "\n".join(lines[1:]))
        columns = {name.strip(): values.split() for name, values in traits}
        if len({len(values) for values in columns.values()}) == 1:
            return pd.DataFrame(columns, dtype=object)
    if len(lines) < 3 or not lines[0].split()[0].isdecimal() or not lines[1].startswith("#"):
        raise InputError(
            f"{file.name} is not a CLS file: that has a line such as '6 2 1', then '#' and the "
            "classes' names, then a label for each sample."
        )
    classes, labels = lines[1][1:].split(), " ".join(lines[2:]).split()
    declared, seen = lines[0].split()[0], list(dict.fromkeys(labels))
    if str(len(labels)) != declared or len(seen) > len(classes):
        raise InputError(
            f"{file.name} declares {declared:.20} samples in {listed(classes)}, but has "
            f"{len(labels)} labels: {listed(seen)}. Correct its first two lines."
        )
    if set(seen) <= set(classes):
        return pd.DataFrame({"group": labels}, dtype=object)
    # GSEA's rule: the label that appears first is the first class, even if it is 1 and not 0.
    names = dict(zip(seen, classes, strict=False))
    return pd.DataFrame({"group": [names[label] for label in labels]}, dtype=object)
