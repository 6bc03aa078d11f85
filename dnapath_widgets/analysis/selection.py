"""Which pathways are tested, on which genes, and why the others are not."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from ..core.design import Integers
from ..errors import InputError
from ..prepare.values import genes_left_out
from ..wording import counted, listed

ALL_GENES = "All genes"
LARGEST_NETWORK = 4000

EdgeSets: TypeAlias = Mapping[str, Iterable[tuple[str, str]]]


@dataclass(frozen=True)
class Selection:
    """The tested pathways and their genes, both sorted so that input order decides nothing."""

    members: dict[str, list[str]]
    skipped: pd.DataFrame
    notes: tuple[str, ...]


def select_pathways(
    listed_genes: Mapping[str, Collection[str]],
    matched: Mapping[str, Collection[str]],
    varying: Collection[str],
    *,
    min_genes: int,
    max_genes: int | None,
    min_coverage: float,
    estimable: int | None,
    notes: Sequence[str] = (),
) -> Selection:
    """`notes` say which genes were left out before, which may be why no pathway has enough."""
    members, reasons, causes = {}, {}, Counter[str]()
    oversized = set()
    for name in sorted(matched):
        genes = sorted(gene for gene in matched[name] if gene in varying)
        if len(genes) < min_genes:
            cause = f"fewer than min_genes ({min_genes})"
        elif max_genes is not None and len(genes) > max_genes:
            cause = f"more than max_genes ({max_genes:,})"
        elif estimable is not None and len(genes) > estimable:
            cause = f"more than this measure can estimate from so few samples ({estimable:,})"
        elif len(genes) / len(listed_genes[name]) < min_coverage:
            cause = f"a smaller share than min_coverage ({min_coverage:g})"
        else:
            members[name] = genes
            continue
        if cause.startswith("more"):
            oversized.add(name)
        reasons[name] = f"{len(genes):,} of its {len(listed_genes[name]):,} genes measured, {cause}"
        causes[cause] += 1

    why = "; ".join(f"{count:,} with {cause}" for cause, count in causes.items())
    if not members:
        # A pathway that lists too few genes, or has too many left, fails whatever was filtered.
        starved = any(
            len(listed_genes[name]) >= min_genes and name not in oversized for name in matched
        )
        n_lost, losses = genes_left_out(notes) if starved else (0, "")
        if n_lost > len(varying):
            raise InputError(
                f"No pathway has enough genes to test, as only {len(varying):,} are left. {losses}"
            )
        raise InputError(
            f"No pathway is left to test. Counting the genes that are measured and vary, there "
            f"are {why or 'none'}. Change that setting, or choose other pathways. {losses}".strip()
        )
    largest = max(members, key=lambda name: len(members[name]))
    if len(members[largest]) > LARGEST_NETWORK:
        raise InputError(
            f"'{largest}' has {len(members[largest]):,} genes, and one network can hold at most "
            f"{LARGEST_NETWORK:,}. Use pathways, or keep only the most variable genes."
        )
    note = f"Skipped {counted(len(reasons), 'pathway')} for their genes measured: {why}."
    skipped = pd.Series(reasons, dtype=str).rename_axis("pathway").to_frame("reason")
    return Selection(members, skipped, (note,) if reasons else ())


def locate_edge_sets(
    edge_sets: EdgeSets, members: Mapping[str, list[str]], symbols: pd.Series
) -> dict[str, dict[str, Integers]]:
    """Return, by pathway and set, the positions of a set's edges where all its genes are."""
    located: dict[str, dict[str, Integers]] = {}
    for name in sorted(edge_sets):
        pairs = _identified_pairs(name, edge_sets[name], symbols)
        holders = [pathway for pathway, genes in members.items() if set(pairs.flat) <= set(genes)]
        if not holders:
            raise InputError(
                f"No tested pathway holds all genes of the edge set '{name}' "
                f"({listed(np.unique(pairs))}). Add a pathway that does."
            )
        for pathway in holders:
            size = len(members[pathway])
            first, second = np.sort(np.searchsorted(members[pathway], pairs), axis=1).T
            positions = first * (2 * size - first - 1) // 2 + second - first - 1
            located.setdefault(pathway, {})[name] = np.unique(positions)
    return located


def _identified_pairs(
    name: str, edges: Iterable[tuple[str, str]], symbols: pd.Series
) -> np.ndarray:
    identifiers = dict(zip(symbols, symbols.index, strict=True)) | {g: g for g in symbols.index}
    pairs = [
        [identifiers.get(str(gene), str(gene)) for gene in edge]
        if isinstance(edge, Iterable) and not isinstance(edge, str)
        else []
        for edge in edges
    ]
    if not pairs or any(len(pair) != 2 or pair[0] == pair[1] for pair in pairs):
        raise InputError(
            f"The edge set '{name}' must list pairs of two different genes, "
            "such as [('SYK', 'LCK')]."
        )
    return np.array(pairs)
