"""The method, the measure and the options of a run, checked before any work starts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from typing import Any

from ..core.design import Design
from ..core.measures import MEASURES, Measure
from ..core.measures.custom import from_function
from ..core.options import Option, settle
from ..core.problem import Model, Problem
from ..core.relabelling import USUAL_PERMUTATIONS
from ..errors import InputError
from ..methods import METHODS, Method
from ..wording import listed
from .options import SHARED_OPTIONS

DEFAULT_METHOD = "dnapath"
DEFAULT_MEASURE = "pcor"


@dataclass(frozen=True)
class Settings:
    """`shared` holds the options of all methods, and `own` those of this method and measure."""

    method: Method
    measure: Measure | None
    shared: dict[str, Any]
    own: dict[str, Any]

    @property
    def build(self) -> Callable[[Problem], Model]:
        measure = {} if self.measure is None else {"measure": self.measure}
        return partial(self.method.build, **measure, **self.own)

    @property
    def parameters(self) -> dict[str, Any]:
        measure = {} if self.measure is None else {"measure": self.measure.name}
        return {"method": self.method.name, **measure, **self.own, **self.shared}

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


def own_options(method: Method, measure: Measure | None) -> tuple[Option, ...]:
    """Return the options that apply to a method and measure, beyond the shared ones."""
    return method.options + (() if measure is None else measure.options)


def settle_settings(method_name: object, chosen_measure: Any, given: Mapping[str, Any]) -> Settings:
    method = METHODS.find(method_name)
    measure = _find_measure(method, chosen_measure)
    options = own_options(method, measure)
    _refuse_others(given, [*SHARED_OPTIONS, *options], method, measure)
    shared = settle(SHARED_OPTIONS, given)
    if shared["n_permutations"] is None:
        usual = _usual_permutations(method, measure)
        shared["n_permutations"] = min(usual, shared["max_permutations"] or usual)
    for low, high in (("n_permutations", "max_permutations"), ("min_genes", "max_genes")):
        if shared[high] is not None and shared[high] < shared[low]:
            raise InputError(
                f"{high} ({shared[high]:,}) is below {low} ({shared[low]:,}). Raise it."
            )
    return Settings(method, measure, shared, settle(options, given))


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
