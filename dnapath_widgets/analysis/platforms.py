"""Several platforms, such as microRNA, mRNA and protein, measured on the same samples."""

from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd

from ..errors import InputError
from ..io.dataset import Dataset, pack, unpack
from ..io.labels import as_text
from ..methods.chain import Chain
from ..prepare.gaps import note_left_out
from ..prepare.values import prepare_values
from ..results.result import Result
from ..wording import listed
from .annotations import Columns
from .cohort import choose_cohort
from .compare import carry_out
from .plan import Plan, plan_request
from .progress import Hook
from .request import Request
from .selection import LARGEST_NETWORK
from .study import settle_roles

if TYPE_CHECKING:
    from anndata import AnnData

Platforms: TypeAlias = Mapping[str, "AnnData | pd.DataFrame"]

_SEPARATOR = "||"
_LEAST_FEATURES = 2
_USUAL_METHOD = "dingo"


def stack_platforms(
    platforms: Platforms, *, scale: str | Mapping[str, str] = "auto", impute: bool = False
) -> "AnnData":
    """Put platforms side by side, each on a log scale, for the samples that all of them have.

    Features are named ``platform||feature``, and ``.var["platform"]`` says whose they are.
    A column of ``.obs`` on which they disagree, such as a batch, becomes ``platform||column``.

    Parameters
    ----------
    platforms
        Each platform's samples-by-features data, by name.
    scale
        As in `compare`, for all platforms or by platform.
    impute
        As in `compare`.

    Returns
    -------
    AnnData
        The shared samples by all platforms' features.

    Examples
    --------
    >>> import dnapath_widgets as dw
    >>> data = dw.example()
    >>> stacked = dw.stack_platforms({"DNA": data[:100, ["SYK"]], "RNA": data[20:, ["SYK"]]})
    >>> stacked.n_obs, list(stacked.var_names)
    (80, ['DNA||SYK', 'RNA||SYK'])
    """
    datasets, scales = _unpacked(platforms, scale)
    logged = {
        name: _logged(name, dataset, scale=scales[name], impute=impute)
        for name, dataset in datasets.items()
    }
    everyone = [dataset.samples.index for dataset in datasets.values()]
    return _side_by_side(logged, *_shared_samples(logged, everyone))


def _unpacked(
    platforms: Platforms, scale: str | Mapping[str, str]
) -> tuple[dict[str, Dataset], dict[str, str]]:
    named = isinstance(platforms, Mapping) and all(isinstance(name, str) for name in platforms)
    if not named or len(platforms) < 2:
        raise InputError(
            "platforms must map two or more names to their data, from upstream to downstream, "
            "as in {'microRNA': mirna, 'mRNA': rna}."
        )
    scales = scale if isinstance(scale, Mapping) else dict.fromkeys(platforms, scale)
    if unknown := [name for name in scales if name not in platforms]:
        raise InputError(
            f"scale names {listed(unknown)}, but the platforms are {listed(platforms)}."
        )
    datasets = {name: unpack(data) for name, data in platforms.items()}
    return datasets, {name: scales.get(name, Request.scale) for name in platforms}


def _logged(name: str, dataset: Dataset, **options: Any) -> Dataset:
    try:
        values, notes = prepare_values(dataset.values, **options)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    return replace(dataset, values=values, notes=(*dataset.notes, *notes))


def _shared_samples(
    datasets: Mapping[str, Dataset], everyone: Iterable[pd.Index]
) -> tuple[pd.DataFrame, list[str]]:
    """Return the annotations of the samples that are on every platform, and notes."""
    first, *others = (dataset.values.index for dataset in datasets.values())
    shared = first[np.all([first.isin(names) for names in others], axis=0)]
    if shared.empty:
        found = "; ".join(f"{name} has {listed(d.values.index, 2)}" for name, d in datasets.items())
        raise InputError(f"No sample is on every platform: {found}. Name the samples alike.")
    notes: list[str] = []
    lost = reduce(pd.Index.union, everyone).difference(shared)
    note_left_out(notes, lost, "sample", "missing from a platform")
    annotations = {name: dataset.samples.loc[shared] for name, dataset in datasets.items()}
    if disputed := _disputed(annotations.values()):
        for name, table in annotations.items():
            annotations[name] = table.rename(
                columns={c: f"{name}{_SEPARATOR}{c}" for c in disputed}
            )
        notes.append(
            f"The platforms disagree on the samples' {listed(disputed)}, so each keeps its own, "
            f"named 'platform{_SEPARATOR}column'."
        )
    return reduce(pd.DataFrame.combine_first, annotations.values()), notes


def _side_by_side(
    datasets: Mapping[str, Dataset], samples: pd.DataFrame, notes: Iterable[str]
) -> "AnnData":
    tables, features, own_notes = [], [], []
    for name, dataset in datasets.items():
        symbols = dataset.values.columns.to_series()
        if dataset.symbols is not None:
            symbols.update(dataset.symbols)
        tables.append(dataset.values.reindex(samples.index).add_prefix(name + _SEPARATOR))
        features.append(pd.DataFrame({"platform": name, "symbol": symbols}))
        own_notes += [f"{name}: {note}" for note in dataset.notes]
    return pack(pd.concat(tables, axis=1), samples, pd.concat(features), [*own_notes, *notes])


def _disputed(annotations: Iterable[pd.DataFrame]) -> list[str]:
    """Name the columns in which two platforms say different things of one sample."""
    texts = pd.concat(
        table.astype(object).map(as_text, na_action="ignore") for table in annotations
    )
    return list(texts.columns[(texts.groupby(level=0).nunique() > 1).any()])


def compare_platforms(
    platforms: Platforms,
    *,
    groupby: Columns,
    chain: bool = True,
    method: str = _USUAL_METHOD,
    scale: str | Mapping[str, str] = "auto",
    impute: bool = False,
    n_jobs: int | None = None,
    executor: Executor | None = None,
    progress: Hook | bool = True,
    **keywords: Any,
) -> Result:
    """Compare the groups' networks over several platforms.

    Parameters
    ----------
    platforms
        Each platform's samples-by-features data, from upstream to downstream.
    groupby
        A column of any platform's ``.obs``, or a Series indexed by sample name.
    chain
        Give one network, in which each edge is conditioned on its later platform and all before
        it (Class et al. 2018). ``False`` gives one network for each platform on its own.
    scale
        As in `compare`, for all platforms or by platform.
    method, impute, n_jobs, executor, progress, **keywords
        As in `compare`. Each platform's values are prepared on their own, with ``centre_samples``
        too, on the samples that are compared.

    Returns
    -------
    Result
        Each network is one of its pathways, and ``genes`` has a ``platform`` column.

    References
    ----------
    Ha MJ, Baladandayuthapani V, Do KA (2015). DINGO: differential network analysis in genomics.
    Bioinformatics 31, 3413-3420.

    Examples
    --------
    >>> import dnapath_widgets as dw
    >>> data = dw.example()
    >>> platforms = {"receptors": data[:, ["CD4", "CD19"]], "kinases": data[:, ["SYK", "LCK"]]}
    >>> result = dw.compare_platforms(platforms, groupby="lineage", progress=False)
    >>> list(result.pathways.index), sorted(set(result.genes["platform"]))
    (['receptors → kinases'], ['kinases', 'receptors'])
    """
    prepared = plan_platforms(
        platforms,
        groupby=groupby,
        chain=chain,
        method=method,
        scale=scale,
        impute=impute,
        **keywords,
    )
    return carry_out(prepared, n_jobs, executor, progress)


def plan_platforms(
    platforms: Platforms,
    *,
    chain: bool,
    method: str = _USUAL_METHOD,
    scale: str | Mapping[str, str] = "auto",
    **keywords: Any,
) -> Plan:
    """Check and prepare `compare_platforms`."""
    datasets, scales = _unpacked(platforms, scale)
    limits = {"min_genes": _LEAST_FEATURES, "max_genes": LARGEST_NETWORK, "min_coverage": 0}
    if keywords.setdefault("background", False):
        raise InputError("Platforms are compared whole, and so have no background. Leave it out.")
    request = Request.from_keywords(method=method, **limits | keywords)
    data, roles = _stack_compared(datasets, scales, request)
    owners = data.var["platform"]
    networks = (
        {" → ".join(platforms): owners.index}
        if chain
        else {name: owners.index[owners == name] for name in platforms}
    )
    as_they_are = replace(request, scale="log", impute=False, centre_samples=False, **roles)
    prepared = plan_request(data, networks, as_they_are)
    given: Any = scales if isinstance(scale, Mapping) else scale
    recorded = replace(
        prepared.request,
        scale=given,
        impute=request.impute,
        centre_samples=request.centre_samples,
        platforms=list(platforms),
        chain=bool(chain),
    )
    prepared = replace(prepared, request=recorded, platforms=owners[prepared.symbols.index])
    return _chained(prepared, list(platforms)) if chain else prepared


def _stack_compared(
    datasets: dict[str, Dataset], scales: dict[str, str], request: Request
) -> "tuple[AnnData, dict[str, Any]]":
    """Prepare each platform on the compared samples. The others stay as rows without values."""
    samples, notes = _shared_samples(datasets, (d.samples.index for d in datasets.values()))
    continuous, groups = request.method.takes_continuous, request.groups
    logged, dropped = {}, pd.Index([], dtype=str)
    for name, dataset in datasets.items():
        shared = Dataset(dataset.values.loc[samples.index], samples)
        shared, columns = settle_roles(shared, request.roles, groups, scales[name])
        notes += shared.notes
        cohort = choose_cohort(
            shared.samples, groups=groups, allow_continuous=continuous, **columns
        )
        logged[name] = _logged(
            name,
            replace(dataset, values=shared.values.loc[cohort.names]),
            scale=scales[name],
            groups=cohort.membership.idxmax(axis=1),
            covariates=cohort.covariates,
            impute=request.impute,
            centre_samples=request.centre_samples,
        )
        dropped = dropped.union(cohort.names.difference(logged[name].values.index))
    return _side_by_side(logged, shared.samples.drop(dropped), dict.fromkeys(notes)), columns


def _chained(prepared: Plan, names: list[str]) -> Plan:
    stages = pd.Index(names).get_indexer(prepared.platforms)
    if few := [name for k, name in enumerate(names) if (stages == k).sum() < _LEAST_FEATURES]:
        raise InputError(
            f"Each platform of a chain needs {_LEAST_FEATURES} features that vary, and "
            f"{listed(few)} has fewer. Leave it out."
        )
    if prepared.cohort.continuous is not None:
        raise InputError(
            f"A chain compares groups, and '{prepared.cohort.continuous.name}' is a continuous "
            "covariate. Cut it into classes, or use chain=False."
        )
    note = (
        f"Chained {listed(names)}: each edge is conditioned on its later platform and on all "
        "before it."
    )
    test = replace(prepared.test, build=Chain(prepared.test.build, names, stages))
    return replace(prepared, test=test, notes=(*prepared.notes, note))
