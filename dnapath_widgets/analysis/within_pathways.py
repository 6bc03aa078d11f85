"""The tables of the genes, edges and named sets of edges within each pathway."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..core.design import Floats
from ..core.null import NullDistribution, benjamini_hochberg, pooled_pvalues
from ..methods.record import PathwayEvidence
from ..results.columns import registered
from ..results.contents import SIGNIFICANCE
from .plan import Plan
from .runner import Run

Table = Mapping[str, Any]


def gene_and_edge_tables(
    plan: Plan, run: Run, names: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return a block of rows for each of the named pathways."""
    gene_fdr, edge_fdr = (_run_wide_fdr(run, names, level) for level in ("gene", "edge"))
    edges = [_edge_rows(plan, run, name, edge_fdr.get(name)) for name in names]
    blocks = zip(names, edges, strict=True)
    genes = (_gene_rows(plan, run, name, gene_fdr.get(name), own) for name, own in blocks)
    return _stacked(genes), _stacked(edges)


def _run_wide_fdr(run: Run, names: list[str], level: str) -> dict[str, Floats]:
    """Correct for every gene or edge of every pathway, and never to below its own p-value."""
    nulls = {name: run.nulls[name][level] for name in names if level in run.nulls[name]}
    if not nulls:
        return {}
    sizes = np.array([len(null.observed) for null in nulls.values()])
    # Half of the edges' error is shared out equally among the pathways, so that a few large ones
    # do not take it all (Genovese, Roeder and Wasserman 2006). Genes get no weights: those of small
    # pathways have longer tails than the pool, and would be marked too often.
    weights = np.repeat((1 + sizes.mean() / sizes) / 2, sizes) if level == "edge" else 1
    fdr = benjamini_hochberg(pooled_pvalues(list(nulls.values())) / weights).clip(max=1)
    parts = np.split(fdr, sizes.cumsum()[:-1])
    pairs = zip(nulls.items(), parts, strict=True)
    return {name: np.maximum(part, null.pvalues()) for (name, null), part in pairs}


def _test_columns(null: NullDistribution | None, size: int, tested: str = "score") -> Table:
    if null is None:
        return dict.fromkeys((tested, "pvalue", "padj"), np.full(size, np.nan))
    return {tested: null.observed, "pvalue": null.pvalues(), "padj": null.step_down()}


def _gene_rows(plan: Plan, run: Run, name: str, fdr: Floats | None, edges: Table) -> Table:
    genes = np.array(plan.members[name], dtype=object)
    tests = _test_columns(run.nulls[name].get("gene"), len(genes))
    rows = {"pathway": np.full(len(genes), name, dtype=object), "gene": genes, **tests}
    rows |= {"fdr": tests["padj"] if fdr is None else fdr, **run.descriptions[name].gene_columns}
    if conclude := plan.request.method.gene_columns:
        values = plan.values[:, plan.columns[name]]
        rewired = (table["fdr"] <= SIGNIFICANCE for table in (edges, rows))
        rows |= conclude(PathwayEvidence(values, plan.cohort.design, edges, *rewired))
    return rows


def _edge_rows(plan: Plan, run: Run, name: str, fdr: Floats | None) -> Table:
    description, tested = run.descriptions[name], plan.request.method.tested_column
    tests = _test_columns(run.nulls[name].get("edge"), description.networks.shape[1], tested)
    rows = {
        **{f"assoc{number}": network for number, network in enumerate(description.networks, 1)},
        **tests,
        "fdr": tests["padj"] if fdr is None else fdr,
        **description.edge_columns,
    }
    known = (column.name for column, _ in registered("edges", plan.cohort.groups))
    return {key: rows[key] for key in known if key in rows} | rows


def edge_set_table(plan: Plan, run: Run) -> pd.DataFrame:
    blocks = [
        {
            "edge_set": np.array(list(sets), dtype=object),
            "pathway": np.full(len(sets), name, dtype=object),
            "n_edges": [len(edges) for edges in sets.values()],
            **_test_columns(run.nulls[name].get("edge_set"), len(sets)),
        }
        for name, sets in plan.edge_sets.items()
    ]
    if not blocks:
        return pd.DataFrame(columns=["edge_set", "pathway", "n_edges", "score", "pvalue", "padj"])
    return _stacked(blocks).sort_values(["pvalue", "edge_set", "pathway"], ignore_index=True)


def _stacked(blocks: Iterable[Table]) -> pd.DataFrame:
    blocks = list(blocks)
    columns = {key: np.concatenate([block[key] for block in blocks]) for key in blocks[0]}
    return pd.DataFrame(columns, copy=False)
