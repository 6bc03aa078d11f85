"""Gathers a run's null distributions into the tables of a result."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd

from ..core.design import Floats, Integers
from ..core.expression import differential_expression
from ..core.null import NullDistribution, benjamini_hochberg
from ..core.problem import Description
from ..methods.record import PathwayEvidence
from ..results.columns import registered
from ..results.contents import SIGNIFICANCE, Legend, StoredResult, count_edges
from ..results.result import Result
from ..wording import counted, listed
from .plan import Plan
from .runner import Run

Table = Mapping[str, Any]


def collect(plan: Plan, run: Run) -> Result:
    pathways = _pathway_table(plan, run)
    names = list(pathways.index)
    descriptions = {name: run.descriptions[name] for name in names}
    genes = _stacked(_gene_rows(plan, run, name) for name in names)
    edges = _stacked(_edge_rows(plan, run, name) for name in names)
    sizes, after = pathways["n_genes"].to_numpy(), pathways.columns.get_loc("padj") + 1
    pathways.insert(after, "n_dc_edges", _count_rewired(edges, count_edges(sizes)))
    pathways.insert(after, "n_dc_genes", _count_rewired(genes, sizes))
    measured = _expression_table(plan.values, plan)
    measured.insert(0, "symbol", plan.symbols.to_numpy())
    if plan.platforms is not None:
        measured.insert(1, "platform", plan.platforms.to_numpy())
    method, measure = plan.request.method, plan.request.measure
    return Result(
        StoredResult(
            pathways=pathways,
            pathway_info=plan.pathways.info.loc[pathways.index, ["id", "url", "merged"]],
            genes=genes,
            edges=edges,
            edge_sets=_edge_set_table(plan, run),
            skipped=plan.skipped,
            measured=measured.set_axis(pd.Index(list(plan.symbols.index), name="gene")),
            samples=plan.cohort.table().set_axis(pd.Index(list(plan.cohort.names), name="sample")),
            expression=plan.values,
            details={n: d.arrays for n, d in descriptions.items() if d.arrays},
            groups=plan.cohort.groups,
            notes=(*plan.notes, *_test_notes(plan, run), *_remarks(descriptions)),
            parameters=plan.request.parameters,
            legend=Legend(
                method=method.label,
                citation=method.citation,
                association=measure.label if measure else str(method.association),
                signed=any((d.networks < 0).any() for d in descriptions.values()),
                edge_score=method.edge_score,
                edge_cutoff=method.edge_cutoff,
                levels=method.levels,
                pathway_source=plan.pathways.source,
                columns=_explanations(plan),
            ),
            version=version("dnapath-widgets"),
        )
    )


def _explanations(plan: Plan) -> dict[str, dict[str, str]]:
    columns = {level: dict(lines) for level, lines in plan.request.method.columns.items()}
    if plan.platforms is not None:
        columns.setdefault("gene", {})["platform"] = "The platform that measured it."
    return columns


def _pathway_table(plan: Plan, run: Run) -> pd.DataFrame:
    names = list(plan.members)
    nulls = [run.nulls[name]["pathway"] for name in names]
    tested = "pathway" in plan.request.method.levels
    pvalues = np.array([null.pvalues()[0] if tested else np.nan for null in nulls])
    tests = pd.DataFrame(
        {
            "n_genes": [len(plan.members[name]) for name in names],
            "score": [null.observed[0] for null in nulls],
            "pvalue": pvalues,
            "padj": benjamini_hochberg(pvalues),
        }
    )
    means = np.column_stack([plan.values[:, plan.columns[name]].mean(axis=1) for name in names])
    table = tests.join(_expression_table(means, plan))
    table["n_permutations"] = [null.n_permutations for null in nulls]
    table.index = pd.Index(names, name="pathway")
    return table.iloc[np.lexsort([-table["score"], table["pvalue"]])]


def _count_rewired(rows: pd.DataFrame, block_sizes: Integers) -> Integers:
    rewired = rows["padj"].to_numpy() <= SIGNIFICANCE
    return np.add.reduceat(rewired, block_sizes.cumsum() - block_sizes, dtype=np.int64)


def _expression_table(values: Floats, plan: Plan) -> pd.DataFrame:
    design = plan.cohort.design
    table = {f"mean{number}": row for number, row in enumerate(design.shares @ values, 1)}
    table["log2fc"], table["de_pvalue"] = differential_expression(values, design, plan.covariates)
    return pd.DataFrame(table)


def _test_columns(null: NullDistribution | None, size: int, tested: str = "score") -> Table:
    if null is None:
        return dict.fromkeys((tested, "pvalue", "padj"), np.full(size, np.nan))
    return {tested: null.observed, "pvalue": null.pvalues(), "padj": null.step_down()}


def _gene_rows(plan: Plan, run: Run, name: str) -> Table:
    genes = np.array(plan.members[name], dtype=object)
    tests = _test_columns(run.nulls[name].get("gene"), len(genes))
    rows = {"pathway": np.full(len(genes), name, dtype=object), "gene": genes, **tests}
    rows |= run.descriptions[name].gene_columns
    if conclude := plan.request.method.gene_columns:
        values, edges = plan.values[:, plan.columns[name]], _edge_rows(plan, run, name)
        rewired = (table["padj"] <= SIGNIFICANCE for table in (edges, tests))
        rows |= conclude(PathwayEvidence(values, plan.cohort.design, edges, *rewired))
    return rows


def _edge_rows(plan: Plan, run: Run, name: str) -> Table:
    description, tested = run.descriptions[name], plan.request.method.tested_column
    rows = {
        **{f"assoc{number}": network for number, network in enumerate(description.networks, 1)},
        **_test_columns(run.nulls[name].get("edge"), description.networks.shape[1], tested),
        **description.edge_columns,
    }
    known = (column.name for column, _ in registered("edges", plan.cohort.groups))
    return {key: rows[key] for key in known if key in rows} | rows


def _edge_set_table(plan: Plan, run: Run) -> pd.DataFrame:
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


def _test_notes(plan: Plan, run: Run) -> list[str]:
    permutations, design, notes = plan.permutations, plan.test.design, []
    if plan.test.aligned:
        notes.append(
            "Aligned the groups before permuting, so that differences in a gene's mean or "
            "spread do not pass for rewiring."
        )
    within = " within subjects" if design.paired else " within strata" * bool(design.strata.any())
    smallest = f"the smallest possible p-value is {1 / (permutations.count + 1):.3g}"
    if permutations.exhaustive:
        splits = counted(permutations.n_splits, "possible split")
        notes.append(f"Took all {splits} of the samples{within}; {smallest}.")
    else:
        notes.append(f"Drew {counted(permutations.count, 'permutation')}{within}; {smallest}.")
    counts = [nulls["pathway"].n_permutations for nulls in run.nulls.values()]
    if n_extended := sum(count > permutations.count for count in counts):
        notes.append(
            f"Kept permuting {counted(n_extended, 'pathway')} whose score no permutation had "
            f"reached, for up to {max(counts):,} permutations, and so down to a p-value of "
            f"{1 / (max(counts) + 1):.3g}."
        )
    return notes


def _remarks(descriptions: Mapping[str, Description]) -> list[str]:
    pathways = defaultdict(list)
    for name, description in descriptions.items():
        for remark in description.remarks:
            pathways[remark].append(name)
    return [f"In {listed(names, 3)}, {remark}." for remark, names in pathways.items()]
