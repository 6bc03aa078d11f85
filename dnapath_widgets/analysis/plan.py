"""A comparison that is checked and prepared, but not yet run."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..core.design import Design, Floats, Integers
from ..core.permutation import PermutationTest
from ..core.resampling import Permutations
from ..errors import InputError
from ..genesets.matching import match_pathways
from ..genesets.pathways import Pathways, as_pathways
from ..prepare.covariates import fit_covariates
from ..results.resolution import ranking_note, smallest_pvalue
from ..wording import counted, listed
from .adjusting import broad_covariates
from .annotations import Columns
from .background import seconds_of_background
from .cohort import Cohort
from .forecast import forecast
from .request import Request
from .resources import usable_cores
from .selection import ALL_GENES, locate_edge_sets, select_pathways
from .study import prepare_study

if TYPE_CHECKING:
    from anndata import AnnData


@dataclass(frozen=True, eq=False)
class Plan:
    """What `compare` would do.

    Attributes
    ----------
    request
        The checked keywords.
    cohort
        The compared samples and their groups.
    test
        The permutation test that each pathway gets.
    pathways
        All pathways that were given, tested or not.
    members
        The pathways to be tested, with their genes.
    skipped
        The other pathways, with the reasons.
    notes
        What was done to the input.
    values, symbols
        The genes' values by sample and gene, and their symbols by identifier. With a background
        these are all genes that vary, and otherwise the pathways' genes.
    unadjusted
        `values` before anything is regressed out.
    annotations
        All columns that describe the compared samples.
    permuted
        The rows that the test permutes: `values`, or with covariates their rotated residuals.
    columns
        Each pathway's columns of `values` and `permuted`.
    edge_sets
        By pathway, the positions of each named set's edges.
    platforms
        Each tested gene's platform, if there are several.
    """

    request: Request
    cohort: Cohort
    test: PermutationTest
    pathways: Pathways
    members: dict[str, list[str]]
    skipped: pd.DataFrame
    notes: tuple[str, ...]
    values: Floats
    symbols: pd.Series
    permuted: Floats
    unadjusted: Floats
    annotations: pd.DataFrame
    columns: dict[str, Integers]
    edge_sets: dict[str, dict[str, Integers]]
    platforms: pd.Series | None = None

    @cached_property
    def permutations(self) -> Permutations:
        """The permutations that all pathways share."""
        request, design = self.request, self.test.design
        return Permutations(design, request.n_permutations, request.seed, len(self.members))

    @property
    def caution(self) -> str:
        """A warning if too few permutations exist to reach significance, or an empty string."""
        smallest = smallest_pvalue(self.permutations.n_splits, self.request.max_permutations)
        return ranking_note(smallest, len(self.members))

    def seconds(self, n_jobs: int | None = None) -> float:
        """Estimate how long the run takes, by timing a little of it.

        Parameters
        ----------
        n_jobs
            The number of threads; by default, all usable cores.

        Returns
        -------
        float
            Seconds, without the extra permutations of the strongest pathways.
        """
        count, cores = self.permutations.count, usable_cores()
        trial = self.permutations.draw(range(min(count, 2 if self.request.is_slow else 256)))
        pathways = list(self.columns.values())
        alone = forecast(self.test, self.permuted, pathways, trial, count)
        return (alone + seconds_of_background(self)) / min(n_jobs or cores, cores)

    def __repr__(self) -> str:
        return (
            f"<Plan: {counted(len(self.members), 'pathway')}, "
            f"{counted(len(self.values), 'sample')} in {listed(self.cohort.groups)}>"
        )


def plan(
    data: "AnnData | pd.DataFrame",
    pathways: Mapping[str, Iterable[Any]] | None,
    *,
    groupby: Columns,
    **keywords: Any,
) -> Plan:
    """Check and prepare a comparison without running it.

    Parameters
    ----------
    data, pathways, groupby
        As in `compare`.
    **keywords
        The other keywords of `compare`, except ``n_jobs``, ``executor`` and ``progress``.

    Returns
    -------
    Plan
        What would be tested and skipped, and how the input was prepared.

    Raises
    ------
    InputError
        For the same input as `compare` does.

    Examples
    --------
    >>> import dnapath_widgets as dw
    >>> dw.plan(dw.example(), dw.reactome().search("DAP12"), groupby="lineage")
    <Plan: 2 pathways, 128 samples in 'B' and 'T'>
    """
    return plan_request(data, pathways, Request.from_keywords(groupby=groupby, **keywords))


def plan_request(
    data: "AnnData | pd.DataFrame", pathways: Mapping[str, Iterable[Any]] | None, request: Request
) -> Plan:
    gene_sets = None if pathways is None else as_pathways(pathways)
    study = prepare_study(data, request)
    cohort, values = study.cohort, study.values
    design = cohort.design
    request.check_design(design, cohort.groups)
    aligned = bool(request.align)
    # The pathway's score orders the table, even for a method that does not test it.
    levels = tuple(dict.fromkeys(("pathway", *request.method.levels)))
    broad, adjust_for = broad_covariates(study, gene_sets, request)
    covariates = pd.concat([cohort.covariates, broad], axis=1)
    adjusting = fit_covariates(covariates, design, cohort.groups, values, aligned=aligned)
    if adjusting:
        design = adjusting.adjustment.design
        request.check_design(design, cohort.groups, " once the covariates are regressed out")
    matrix, genes = values.to_numpy(), values.columns
    if gene_sets is None:
        gene_sets = as_pathways({ALL_GENES: genes})
    matches = match_pathways(
        gene_sets, genes, symbols=study.symbols, mapping=request.mapping, means=values.mean()
    )
    varies = (matrix != matrix[0]).any(axis=0)
    selection = select_pathways(
        gene_sets,
        matches.members,
        set(genes[varies]),
        min_genes=2 if pathways is None else request.min_genes,
        max_genes=None if pathways is None else request.max_genes,
        min_coverage=0 if pathways is None else request.min_coverage,
        estimable=request.estimable_genes(design),
        notes=study.notes,
    )

    in_pathways = sorted(set().union(*selection.members.values()))
    tested = sorted(genes[varies]) if request.background else in_pathways
    position = {gene: column for column, gene in enumerate(tested)}
    symbols = matches.symbols.loc[tested]
    shown = permuted = unadjusted = np.asfortranarray(matrix[:, genes.get_indexer(tested)])
    if adjusting:
        shown = np.asfortranarray(adjusting.remove(shown))
        permuted = np.asfortranarray(adjusting.adjustment.apply(shown))
    named_edges = {name: _plain(edges) for name, edges in (request.edge_sets or {}).items()}
    inputs: dict[str, Any] = {"edge_sets": named_edges or None, "mapping": matches.mapping or None}
    prepared = Plan(
        replace(request, **cohort.parameters, **inputs, adjust_for=adjust_for),
        cohort,
        PermutationTest(request.build, design, aligned, request.norm, request.seed, levels),
        gene_sets,
        selection.members,
        selection.skipped,
        notes=(
            *study.notes,
            *_continuous_note(cohort, design),
            *_constant_note(genes[~varies]),
            *gene_sets.notes,
            *matches.notes,
            *selection.notes,
            *(adjusting.notes() if adjusting else ()),
        ),
        values=shown,
        symbols=symbols,
        permuted=permuted,
        unadjusted=unadjusted,
        annotations=study.annotations,
        columns={
            name: np.array([position[gene] for gene in members])
            for name, members in selection.members.items()
        },
        edge_sets=locate_edge_sets(named_edges, selection.members, symbols[in_pathways]),
    )
    if prepared.permutations.count == 0:
        raise InputError(
            f"No sample can change groups within '{cohort.parameters['strata']}', so there is "
            "nothing to test against. Choose strata that hold samples of several groups."
        )
    return replace(prepared, notes=(*prepared.notes, *filter(None, [prepared.caution])))


def _plain(edges: Any) -> Any:
    """Turn pairs of genes, which may come only once, into lists of text."""
    if isinstance(edges, str) or not isinstance(edges, Iterable):
        return str(edges)
    return [_plain(each) for each in edges]


def _continuous_note(cohort: Cohort, design: Design) -> list[str]:
    if cohort.continuous is None or design.covariate is None:
        return []
    low, high = design.medians(design.covariate)
    return [
        f"Took '{cohort.continuous.name}' as a continuous covariate. The networks of "
        f"{listed(cohort.groups)} are those at {low:.4g} and {high:.4g}, the medians of its "
        "lower and upper halves; means and fold changes are those of the halves."
    ]


def _constant_note(genes: pd.Index) -> list[str]:
    note = f"Left out {counted(len(genes), 'gene')} with one value in all compared samples"
    return [f"{note}: {listed(sorted(genes))}."] if len(genes) else []
