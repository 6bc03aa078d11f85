"""A comparison as the set-up describes it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ...analysis.compare import compare
from ...analysis.plan import Plan, plan
from ...analysis.platforms import compare_platforms
from ...analysis.progress import Hook
from ...analysis.selection import LARGEST_NETWORK
from ...results.result import Result
from ..recipes import Made, Origin, plain, statements


@dataclass(frozen=True, eq=False)
class Job:
    """A call of `function`, whose arguments may be `Made`, and what `plan` needs to check it."""

    function: Callable[..., Result]
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]
    planned: dict[str, Any]
    cox_models: Callable[[list[str]], pd.DataFrame] | None = None

    def plan(self) -> Plan:
        return plan(**{k: v for k, v in plain(self.planned).items() if k != "n_jobs"})

    def run(self, progress: Hook) -> Origin:
        result = self.function(*plain(self.arguments), **plain(self.keywords), progress=progress)
        name = f"dw.{self.function.__name__}"
        code = statements("result", name, *self.arguments, **self.keywords)
        return Origin(result, code, self.cox_models)


def pathway_job(data: Made, pathways: Made, keywords: dict[str, Any]) -> Job:
    return Job(compare, (data, pathways), keywords, keywords | {"data": data, "pathways": pathways})


def platform_job(whole: Made, data: Made, chain: bool, keywords: dict[str, Any]) -> Job:
    """Compare the platforms that were stacked into `whole`, in the samples that `data` kept."""
    (platforms,) = whole.inputs
    if data is not whole:
        platforms = {
            name: Made(
                own.value[own.value.obs_names.isin(data.value.obs_names)],
                f"{own.name}[{own.name}.obs_names.isin(data.obs_names)]",
                data.statements,
            )
            for name, own in platforms.items()
        }
    owners = data.value.var["platform"]
    networks = None if chain else {name: owners.index[owners == name] for name in platforms}
    planned = {"min_genes": 2, "max_genes": LARGEST_NETWORK, **keywords, "scale": "log"}
    planned |= {"data": data, "pathways": networks}
    return Job(compare_platforms, (platforms,), keywords | {"chain": chain}, planned)
