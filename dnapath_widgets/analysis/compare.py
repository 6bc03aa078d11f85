"""The one entry point of every analysis."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..core.measures.custom import AssociationFunction
from ..errors import InputError
from ..results.result import Result
from ..wording import roughly
from .annotations import Column, Columns
from .collect import collect
from .plan import Plan, plan_request
from .progress import Hook, progress_hook
from .request import DEFAULT_METHOD, KEYWORDS, N_JOBS, Request
from .runner import run_plan
from .selection import EdgeSets

if TYPE_CHECKING:
    from anndata import AnnData


def compare(
    data: "AnnData | pd.DataFrame",
    pathways: Mapping[str, Iterable[Any]] | None,
    *,
    groupby: Columns,
    groups: Sequence[Any] | None = None,
    method: str = DEFAULT_METHOD,
    measure: str | AssociationFunction | None = None,
    norm: float = Request.norm,
    n_permutations: int | None = None,
    max_permutations: int | None = None,
    align: str | bool = Request.align,
    background: bool = Request.background,
    covariates: Columns | None = None,
    adjust_for: int | str | Iterable[Any] | Mapping[str, Iterable[Any]] | None = None,
    paired_by: Column | None = None,
    strata: Column | None = None,
    edge_sets: EdgeSets | None = None,
    scale: str = Request.scale,
    impute: bool = Request.impute,
    centre_samples: bool = Request.centre_samples,
    independent: bool = Request.independent,
    mapping: Any = None,
    min_genes: int = Request.min_genes,
    max_genes: int = Request.max_genes,
    min_coverage: float = Request.min_coverage,
    seed: int = Request.seed,
    n_jobs: int | None = None,
    executor: Executor | None = None,
    progress: Hook | bool = True,
    **options: Any,
) -> Result:
    """Test which pathways, genes and edges are wired differently between groups of samples.

    Within each pathway it estimates each group's network, scores their difference by δ_E
    (Grimes et al. 2019, equation 6) and ranks that score among permutations of the samples.
    It never changes its arguments.

    Parameters
    ----------
    data
        An AnnData, or a samples-by-genes DataFrame.
    pathways
        A mapping from name to genes. ``None`` treats all genes as one network.
    groupby
        A column of ``.obs`` or of the DataFrame, or a Series indexed by sample name. Several
        columns, or a DataFrame, are each sample's probability of being in each group.
        For a method that can follow one, such as DINGO, a column with too many different
        numbers for them to be groups is a continuous covariate.
    groups
        The levels to compare, in order; other samples are left out. By default, all levels.
    method
        A name in ``dw.METHODS``.
    measure
        A name in ``dw.MEASURES``, by default ``"pcor"``, or a function from a samples-by-genes
        array to a symmetric matrix. Several threads may call that function at once.
    norm
        The p of equation 6, up to ``math.inf``.
    n_permutations
        Permutations for every pathway: 999, or fewer for slow measures and methods. A design
        with no more splits than that has each enumerated once, for an exact test.
    max_permutations
        The most permutations for a pathway whose score none has yet reached. By default, enough
        to pass the correction across pathways. Giving `n_permutations` turns that default off.
    align
        Keep group differences in mean, spread and shrinkage from passing for rewiring.
        ``False`` is the procedure of the R packages.
    background
        Ask which pathways stand out from random gene sets, test every measured gene against all
        others, and find the factors behind a broad difference. ``False`` runs the papers' test
        alone.
    covariates
        Columns to regress out, such as batch or age.
    adjust_for
        What else to regress out: a number of leading principal components, or the score of a gene
        set. That is the name of one of the pathways, a list of genes, or named lists of genes.
    paired_by
        The column of subjects, each with one sample in every group.
    strata
        A column within whose levels samples are permuted.
    edge_sets
        Named lists of gene pairs, each tested in every pathway that holds all of its genes.
    scale
        What the values are: ``"counts"``, ``"linear"``, ``"log"`` or ``"auto"``.
    impute
        Fill in missing values instead of leaving their genes out.
    centre_samples
        Take out each sample's overall level, on the log scale.
    independent
        Take every row as an independent sample, though some look like copies, like one
        patient's aliquots or like single cells.
    mapping
        A table from the data's identifiers to those of the pathways.
    min_genes, max_genes, min_coverage
        Which pathways are tested, by the number and share of their genes that are measured.
    seed
        The same seed gives the same answer, whatever the workers or the order of the input.
    n_jobs
        The number of threads; by default, all usable cores, or fewer if memory is short.
    executor
        Any ``concurrent.futures.Executor``, to work elsewhere than in this process's threads.
    progress
        ``True`` for a bar in a terminal or notebook, ``False``, or a function that is called
        with ``(done, total)`` in the calling thread. If it raises, the run stops.
    **options
        The options of the chosen method and measure.

    Returns
    -------
    Result
        The tables of pathways, genes and edges, with notes on all that was done.

    Raises
    ------
    InputError
        Before any work starts, with the cause and the remedy.

    References
    ----------
    Grimes T, Potter SS, Datta S (2019). Integrating gene regulatory pathways into differential
    network analysis of gene expression data. Scientific Reports 9, 5479.

    Examples
    --------
    >>> import dnapath_widgets as dw
    >>> pathways = dw.reactome().search("DAP12")
    >>> result = dw.compare(dw.example(), pathways, groupby="lineage", progress=False)
    >>> list(result.pathways.columns[:5])
    ['n_genes', 'score', 'pvalue', 'padj', 'n_dc_genes']
    """
    given = locals()
    request = Request.from_keywords(**{name: given[name] for name in KEYWORDS}, **options)
    return carry_out(plan_request(data, pathways, request), n_jobs, executor, progress)


def carry_out(
    prepared: Plan, n_jobs: int | None, executor: Executor | None, progress: Hook | bool
) -> Result:
    n_jobs = N_JOBS.check(n_jobs)
    if executor is not None and not isinstance(executor, Executor):
        raise InputError(
            f"executor must be a concurrent.futures.Executor, not {type(executor).__name__}. "
            "For Dask, pass client.get_executor()."
        )
    if progress is True and prepared.caution:
        print(prepared.caution, file=sys.stderr, flush=True)
    if progress is True and prepared.request.is_slow:
        print(f"This will take {roughly(prepared.seconds(n_jobs))}.", file=sys.stderr, flush=True)
    with progress_hook(progress) as hook:
        return collect(prepared, run_plan(prepared, hook, n_jobs, executor))
