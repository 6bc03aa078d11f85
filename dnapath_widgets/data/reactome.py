"""Reactome's pathways, prepared as in the dnapath paper."""

import gzip
from collections import Counter
from functools import cache

from . import BUNDLED
from .pathways import Details, Pathways


def reactome(
    *, min_genes: int = 10, max_genes: int | None = 100, merge: float | None = 0.1
) -> Pathways:
    """Load the bundled human Reactome pathways."""
    pathways = _bundled().sized(min_genes, max_genes)
    return pathways if merge is None else pathways.merge_similar(merge)


@cache
def _bundled() -> Pathways:
    with gzip.open(BUNDLED / "reactome.gmt.gz", "rt", encoding="utf-8") as file:
        rows = [line.rstrip("\n").split("\t") for line in file]
    uses = Counter(row[0] for row in rows)
    members, details = {}, {}
    for name, identifier, *genes in rows:
        name = name if uses[name] == 1 else f"{name} ({identifier})"
        members[name] = genes
        details[name] = Details(identifier, f"https://reactome.org/content/detail/{identifier}")
    return Pathways(members, "Reactome, January 2025", details)
