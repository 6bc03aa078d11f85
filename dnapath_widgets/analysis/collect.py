"""Gathers a run's null distributions into the tables of a result."""

from collections import defaultdict
from collections.abc import Mapping
from importlib.metadata import version

import numpy as np
import pandas as pd

from ..core.design import Floats, Integers
from ..core.expression import differential_expression
from ..core.measures import MEASURES
from ..core.null import benjamini_hochberg
from ..core.problem import Description
from ..methods.dnapath import scores_random_sets
from ..prepare.covariates import predictors_of
from ..results.contents import SIGNIFICANCE, Legend, StoredResult, count_edges
from ..results.result import Result
from ..results.summaries import best_first
from ..wording import counted, listed
from .background import FEWEST_GENES
from .factors import factor_table
from .plan import Plan
from .request import DEFAULT_MEASURE
from .runner import Run
from .standing_out import genes_against_all, pathways_against_sets, random_set_table
from .within_pathways import edge_set_table, gene_and_edge_tables


def collect(plan: Plan, run: Run) -> Result:
    pathways, found = _pathway_table(plan, run), run.surroundings
    names = list(pathways.index)
    descriptions = {name: run.descriptions[name] for name in names}
    genes, edges = gene_and_edge_tables(plan, run, names)
    sizes, after = pathways["n_genes"].to_numpy(), pathways.columns.get_loc("padj") + 1
    for name, table, blocks in (("edges", edges, count_edges(sizes)), ("genes", genes, sizes)):
        pathways.insert(after, f"n_dc_{name}", _count_passing(table["padj"], blocks))
    pathways["n_rewired_genes"] = _count_passing(genes["fdr"], sizes)
    pathways["n_rewired_edges"] = _count_passing(edges["fdr"], count_edges(sizes))
    measured, beyond = _expression_table(plan.values, plan.unadjusted, plan), {}
    measured.insert(0, "symbol", plan.symbols.to_numpy())
    if plan.platforms is not None:
        measured.insert(1, "platform", plan.platforms.to_numpy())
    identifiers = pd.Index(list(plan.symbols.index), name="gene")
    if found is not None:
        beyond["all_genes"] = measured.join(genes_against_all(plan, found)).set_axis(identifiers)
        beyond["factors"] = factor_table(plan, found.genes)
        if found.sets is not None:
            beyond["random_sets"] = random_set_table(found.sets)
    in_pathways = np.unique(np.concatenate(list(plan.columns.values())))
    method, measure = plan.request.method, plan.request.measure
    return Result(
        StoredResult(
            pathways=pathways,
            pathway_info=plan.pathways.info.loc[pathways.index, ["id", "url", "merged"]],
            genes=genes,
            edges=edges,
            edge_sets=edge_set_table(plan, run),
            skipped=plan.skipped,
            measured=measured.set_axis(identifiers).iloc[in_pathways],
            samples=plan.cohort.table().set_axis(pd.Index(list(plan.cohort.names), name="sample")),
            expression=plan.values[:, in_pathways],
            details={n: d.arrays for n, d in descriptions.items() if d.arrays},
            groups=plan.cohort.groups,
            notes=(
                *plan.notes,
                *_test_notes(plan, run),
                *_background_notes(plan, run),
                *_remarks(descriptions),
            ),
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
            **beyond,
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
    means = (
        np.column_stack([values[:, plan.columns[name]].mean(axis=1) for name in names])
        for values in (plan.values, plan.unadjusted)
    )
    table = tests.join(_expression_table(next(means), next(means), plan)).assign(
        n_permutations=[null.n_total for null in nulls],
        z=[null.z_scores()[0] for null in nulls],
        excess=[null.excess()[0] for null in nulls],
        coverage=[min(1, len(plan.members[name]) / len(plan.pathways[name])) for name in names],
    )
    table.index = pd.Index(names, name="pathway")
    table = table.iloc[np.lexsort([-table["z"], table["pvalue"]])]
    if run.surroundings is None or run.surroundings.sets is None:
        return table
    return best_first(pathways_against_sets(table, run.surroundings.sets))


def _count_passing(adjusted: pd.Series, block_sizes: Integers) -> Integers:
    passing = adjusted.to_numpy() <= SIGNIFICANCE
    return np.add.reduceat(passing, block_sizes.cumsum() - block_sizes, dtype=np.int64)


def _expression_table(shown: Floats, unadjusted: Floats, plan: Plan) -> pd.DataFrame:
    design, covariates = plan.cohort.design, predictors_of(plan.cohort.covariates)
    table = {f"mean{number}": row for number, row in enumerate(design.shares @ shown, 1)}
    table["log2fc"], table["de_pvalue"] = differential_expression(unadjusted, design, covariates)
    return pd.DataFrame(table)


def _background_notes(plan: Plan, run: Run) -> list[str]:
    if not plan.request.background:
        return []
    n_genes, sets = plan.values.shape[1], run.surroundings and run.surroundings.sets
    if not sets:
        return [
            f"There are too few genes for a background of random gene sets: it takes "
            f"{FEWEST_GENES}, and twice as many as a pathway has, but {n_genes:,} vary."
        ]
    notes = [
        f"Compared the pathways with {len(sets.sizes) - len(sets.names):,} random sets of the "
        f"{n_genes:,} genes that vary, allowing for their size and expression."
    ]
    if not scores_random_sets(plan.request.parameters):
        measure = MEASURES[DEFAULT_MEASURE]
        notes.append(f"In that comparison, {measure.label} stood in for the run's own networks.")
    if large := [name for name in plan.members if len(plan.members[name]) > sets.sizes[-1]]:
        notes.append(f"There is no background for {listed(large)}, with over half of the genes.")
    return notes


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
    counts = [nulls["pathway"].n_total for nulls in run.nulls.values()]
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
