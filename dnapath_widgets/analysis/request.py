"""What a run is asked to do: every keyword of `compare`, checked and typed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from functools import partial
from math import inf
from typing import Any, Self

from ..core.design import Design
from ..core.measures import MEASURES, Measure
from ..core.measures.custom import from_function
from ..core.options import Option, settle
from ..core.problem import Model, Problem
from ..core.resampling import USUAL_PERMUTATIONS
from ..errors import InputError
from ..methods import METHODS, Method
from ..wording import listed

DEFAULT_METHOD = "dnapath"
DEFAULT_MEASURE = "pcor"
ROLES = ("groupby", "covariates", "paired_by", "strata")
_INPUTS = ("groups", *ROLES, "adjust_for", "edge_sets", "mapping")
N_JOBS = Option("n_jobs", int, None, "Threads to use; all usable cores by default.", minimum=1)


def _option(kind: type, default: Any, help: str, **limits: Any) -> Any:
    """Declare a field that the set-up and the command line offer too."""
    option = partial(Option, kind=kind, default=default, help=help, **limits)
    return field(default=default, metadata={"option": option})


@dataclass(frozen=True, kw_only=True, eq=False)
class Request:
    """A run, apart from its data, its pathways and where it is computed.

    The fields are the keywords of `compare`. A plan's request names its columns, and holds its
    mapping and edges as plain data, so that `parameters` is JSON from which `from_keywords`
    makes it again.

    Attributes
    ----------
    options
        Those of the chosen method and measure.
    platforms, chain
        Those of `compare_platforms`.
    """

    groupby: Any
    groups: Any = None
    covariates: Any = None
    paired_by: Any = None
    strata: Any = None
    adjust_for: Any = None
    method: Method
    measure: Measure | None
    options: Mapping[str, Any]
    norm: float = _option(
        float,
        2.0,
        "The power p in the score: larger values stress a few big changes over many small ones.",
        minimum=0.001,
    )
    n_permutations: int = _option(
        int,
        None,
        "Random permutations for every pathway: 999, or fewer for slow measures and methods.",
        minimum=1,
        maximum=10**8,
    )
    max_permutations: int | None = _option(
        int,
        None,
        "How far the strongest pathways are permuted, for finer p-values; automatic by default.",
        minimum=1,
        maximum=10**9,
    )
    align: str | bool = _option(
        str,
        "auto",
        "Keeps differences in expression from passing for rewiring; false is the R packages' way.",
        choices=("auto", True, False),
    )
    background: bool = _option(
        bool, True, "Compare the pathways with random gene sets, and test every measured gene."
    )
    scale: str = _option(
        str,
        "auto",
        "What the values are; log values are used as they are.",
        choices=("auto", "counts", "linear", "log"),
    )
    impute: bool = _option(bool, False, "Fill in missing values instead of leaving genes out.")
    centre_samples: bool = _option(
        bool, False, "Take out each sample's overall level, on the log scale."
    )
    independent: bool = _option(
        bool,
        False,
        "Take every row as an independent sample, though some look like copies or single cells.",
    )
    min_genes: int = _option(
        int, 5, "Skip pathways with fewer measured genes than this.", minimum=2
    )
    max_genes: int = _option(
        int, 300, "Skip pathways with more measured genes than this.", minimum=2
    )
    min_coverage: float = _option(
        float,
        0.5,
        "Skip pathways with a smaller share of their genes measured than this.",
        minimum=0,
        maximum=1,
    )
    seed: int = _option(int, 0, "The same seed gives the same answer.", minimum=0)
    edge_sets: Any = None
    mapping: Any = None
    platforms: list[str] | None = None
    chain: bool | None = None

    @classmethod
    def from_keywords(
        cls, *, groupby: Any, method: object = DEFAULT_METHOD, measure: Any = None, **given: Any
    ) -> Self:
        """Check the keywords of `compare`, and fill in the defaults."""
        chosen = METHODS.find(method)
        measure = _find_measure(chosen, measure)
        inputs = {name: given.pop(name) for name in _INPUTS if name in given}
        options = own_options(chosen, measure)
        _refuse_others(given, [*SHARED_OPTIONS.values(), *options], chosen, measure)
        shared = settle(SHARED_OPTIONS.values(), given)
        if shared["n_permutations"] is None:
            usual = _usual_permutations(chosen, measure)
            shared["n_permutations"] = min(usual, shared["max_permutations"] or usual)
        for low, high in (("n_permutations", "max_permutations"), ("min_genes", "max_genes")):
            if shared[high] is not None and shared[high] < shared[low]:
                raise InputError(
                    f"{high} ({shared[high]:,}) is below {low} ({shared[low]:,}). Raise it."
                )
        own = settle(options, given)
        return cls(groupby=groupby, method=chosen, measure=measure, options=own, **inputs, **shared)

    @property
    def parameters(self) -> dict[str, Any]:
        """The keywords that repeat the run."""
        keywords: dict[str, Any] = {}
        for name, value in vars(self).items():
            if name == "options":
                keywords |= value
            elif isinstance(value, Method | Measure):
                keywords[name] = value.name
            elif value is not None or name not in ("measure", "platforms", "chain"):
                keywords[name] = value
        return {name: "inf" if value == inf else value for name, value in keywords.items()}

    @property
    def roles(self) -> dict[str, Any]:
        """The keywords that give the samples' columns."""
        return {role: getattr(self, role) for role in ROLES}

    @property
    def build(self) -> Callable[[Problem], Model]:
        measure = {} if self.measure is None else {"measure": self.measure}
        return partial(self.method.build, **measure, **self.options)

    @property
    def is_slow(self) -> bool:
        return _usual_permutations(self.method, self.measure) < USUAL_PERMUTATIONS

    def estimable_genes(self, design: Design) -> int | None:
        limit = self.measure and self.measure.max_genes
        return limit(design) if limit else None

    def check_design(self, design: Design, groups: tuple[str, ...], when: str = "") -> None:
        method = self.method
        if method.max_groups is not None and design.n_groups > method.max_groups:
            raise InputError(
                f"The method '{method.name}' compares {method.max_groups} groups, but there are "
                f"{listed(groups)}. Choose {method.max_groups} with groups=."
            )
        if design.sizes.min() < method.min_group_size and not design.is_weighted:
            raise InputError(
                f"The method '{method.name}' needs {method.min_group_size} samples in each group, "
                f"but '{groups[design.sizes.argmin()]}' has {design.sizes.min():.0f}{when}. Use "
                f"the method '{DEFAULT_METHOD}', or add samples."
            )
        for record in (method, self.measure):
            if design.is_weighted and record is not None and not record.takes_weights:
                able = [name for name, measure in MEASURES.items() if measure.takes_weights]
                raise InputError(
                    f"'{record.name}' cannot weight samples by group probabilities. Give each "
                    f"sample one group, or use one of the measures {listed(able)}."
                )


SHARED_OPTIONS: dict[str, Option] = {
    each.name: each.metadata["option"](each.name) for each in fields(Request) if each.metadata
}
KEYWORDS = ("method", "measure", *_INPUTS, *SHARED_OPTIONS)


def own_options(method: Method, measure: Measure | None) -> tuple[Option, ...]:
    """Return the options that apply to a method and measure, beyond the shared ones."""
    return method.options + (() if measure is None else measure.options)


def _usual_permutations(method: Method, measure: Measure | None) -> int:
    return min(record.n_permutations for record in (method, measure) if record is not None)


def _find_measure(method: Method, measure: Any) -> Measure | None:
    if not method.takes_measure:
        if measure is not None:
            raise InputError(
                f"measure does not apply to the method '{method.name}', which always estimates "
                f"{method.association}. Leave it out."
            )
        return None
    if callable(measure):
        return from_function(measure)
    return MEASURES.find(DEFAULT_MEASURE if measure is None else measure)


def _refuse_others(
    given: Mapping[str, Any], options: list[Option], method: Method, measure: Measure | None
) -> None:
    known = [option.name for option in options]
    for name in (name for name in given if name not in known):
        records: list[Method | Measure] = [*METHODS.values(), *MEASURES.values()]
        owners = [r.name for r in records if any(option.name == name for option in r.options)]
        if owners:
            chosen = f"'{method.name}'" + (f" with '{measure.name}'" if measure else "")
            raise InputError(f"{name} does not apply to {chosen}, only to {listed(owners)}.")
        near = get_close_matches(name, known, n=1)
        hint = f"Did you mean {near[0]}?" if near else f"The options are {listed(known, 99)}."
        raise InputError(f"There is no option {name}. {hint}")
