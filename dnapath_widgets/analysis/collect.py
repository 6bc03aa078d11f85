"""Gathers a run's outcomes into the tables of a result."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from math import inf
from typing import Any

import numpy as np
import pandas as pd

from ..core.design import Floats, Integers
from ..core.expression import differential_expression
from ..core.permutation import Outcome
from ..core.pvalues import benjamini_hochberg
from ..methods.record import Findings
from ..results.contents import SIGNIFICANCE, Contents, Legend, count_edges
from ..results.result import Result
from ..wording import counted, listed
from .plan import Plan
from .runner import Run

Table = Mapping[str, Any]


def collect(plan: Plan, run: Run) -> Result:
    pathways = _pathway_table(plan, run)
    outcomes = {name: run.outcomes[name] for name in pathways.index}
    genes = _stacked(_gene_rows(plan, name, outcome) for name, outcome in outcomes.items())
    edges = _stacked(_edge_rows(outcome) for outcome in outcomes.values())
    sizes, after = pathways["n_genes"].to_numpy(), pathways.columns.get_loc("padj") + 1
    pathways.insert(after, "n_dc_edges", _count_rewired(edges, count_edges(sizes)))
    pathways.insert(after, "n_dc_genes", _count_rewired(genes, sizes))
    measured = _expression_table(plan.values, plan)
    measured.insert(0, "symbol", plan.symbols.to_numpy())
    if plan.platforms is not None:
        measured.insert(1, "platform", plan.platforms.to_numpy())
    method, measure = plan.settings.method, plan.settings.measure
    parameters = plan.cohort.parameters | plan.settings.parameters | plan.inputs
    return Result(
        Contents(
            pathways=pathways,
            pathway_info=plan.pathways.info.loc[pathways.index, ["id", "url", "merged"]],
            genes=genes,
            edges=edges,
            edge_sets=_edge_set_table(plan, outcomes),
            skipped=plan.skipped,
            measured=measured.set_axis(pd.Index(list(plan.symbols.index), name="gene")),
            samples=plan.cohort.table().set_axis(pd.Index(list(plan.cohort.names), name="sample")),
            expression=plan.values,
            details={n: o.description.arrays for n, o in outcomes.items() if o.description.arrays},
            groups=plan.cohort.groups,
            notes=(*plan.notes, *_test_notes(plan, run), *_remarks(outcomes)),
            parameters={key: "inf" if value == inf else value for key, value in parameters.items()},
            legend=Legend(
                method=method.label,
                citation=method.citation,
                association=measure.label if measure else str(method.association),
                signed=any((o.description.networks < 0).any() for o in outcomes.values()),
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
    columns = {level: dict(lines) for level, lines in plan.settings.method.columns.items()}
    if plan.platforms is not None:
        columns.setdefault("gene", {})["platform"] = "The platform that measured it."
    return columns


def _pathway_table(plan: Plan, run: Run) -> pd.DataFrame:
    names = list(plan.members)
    tested = "pathway" in plan.settings.method.levels
    pvalues = np.array([run.pvalue(name) if tested else np.nan for name in names])
    tests = pd.DataFrame(
        {
            "n_genes": [len(plan.members[name]) for name in names],
            "score": [run.outcomes[name].tallies["pathway"].observed[0] for name in names],
            "pvalue": pvalues,
            "padj": benjamini_hochberg(pvalues),
        }
    )
    means = np.column_stack([plan.values[:, plan.columns[name]].mean(axis=1) for name in names])
    table = tests.join(_expression_table(means, plan))
    table["n_permutations"] = [run.unmatched.get(name, run.relabellings.count) for name in names]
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


def _test_columns(outcome: Outcome, level: str, size: int) -> Table:
    if level not in outcome.tallies:
        return dict.fromkeys(("score", "pvalue", "padj"), np.full(size, np.nan))
    tally = outcome.tallies[level]
    return {"score": tally.observed, "pvalue": tally.pvalues(), "padj": tally.step_down()}


def _gene_rows(plan: Plan, name: str, outcome: Outcome) -> Table:
    genes = np.array(plan.members[name], dtype=object)
    tests = _test_columns(outcome, "gene", len(genes))
    return {
        "pathway": np.full(len(genes), name, dtype=object),
        "gene": genes,
        **tests,
        **outcome.description.gene_columns,
        **_concluded_columns(plan, name, outcome, tests),
    }


def _concluded_columns(plan: Plan, name: str, outcome: Outcome, tests: Table) -> Table:
    conclude = plan.settings.method.gene_columns
    if conclude is None:
        return {}
    values, edges = plan.values[:, plan.columns[name]], _edge_rows(outcome)
    rewired = (rows["padj"] <= SIGNIFICANCE for rows in (edges, tests))
    return conclude(Findings(values, plan.cohort.design, edges, *rewired))


def _edge_rows(outcome: Outcome) -> Table:
    networks = outcome.description.networks
    return {
        **{f"assoc{number}": network for number, network in enumerate(networks, 1)},
        **_test_columns(outcome, "edge", networks.shape[1]),
        **outcome.description.edge_columns,
    }


def _edge_set_table(plan: Plan, outcomes: Mapping[str, Outcome]) -> pd.DataFrame:
    blocks = [
        {
            "edge_set": np.array(list(sets), dtype=object),
            "pathway": np.full(len(sets), name, dtype=object),
            "n_edges": [len(edges) for edges in sets.values()],
            **_test_columns(outcomes[name], "edge_set", len(sets)),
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
    relabellings, design, notes = run.relabellings, plan.test.design, []
    if plan.test.aligned:
        notes.append(
            "Aligned the groups before relabelling, so that differences in a gene's mean or "
            "spread do not pass for rewiring."
        )
    within = " within subjects" if design.paired else " within strata" * bool(design.strata.any())
    smallest = f"the smallest possible p-value is {1 / (relabellings.count + 1):.3g}"
    if relabellings.exhaustive:
        splits = counted(relabellings.n_splits, "possible split")
        notes.append(f"Took all {splits} of the samples{within}; {smallest}.")
    else:
        notes.append(f"Drew {counted(relabellings.count, 'relabelling')}{within}; {smallest}.")
    if run.unmatched:
        most = max(run.unmatched.values())
        notes.append(
            f"Followed {counted(len(run.unmatched), 'pathway')} that no relabelling had matched "
            f"for up to {most:,} relabellings, and so down to a p-value of {1 / (most + 1):.3g}."
        )
    return notes


def _remarks(outcomes: Mapping[str, Outcome]) -> list[str]:
    pathways = defaultdict(list)
    for name, outcome in outcomes.items():
        for remark in outcome.description.remarks:
            pathways[remark].append(name)
    return [f"In {listed(names, 3)}, {remark}." for remark, names in pathways.items()]
