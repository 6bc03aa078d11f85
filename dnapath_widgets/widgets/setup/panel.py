"""The set-up as a whole."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

from ...analysis.plan import Plan
from ...analysis.platforms import stack_platforms
from ...analysis.request import N_JOBS, SHARED_OPTIONS
from ...errors import InputError
from ..parts import Group, box, show
from ..preview import Preview
from ..recipes import Recipe, values_of
from ..state import State
from .controls import Section, fold, on_value
from .data import DataSection, OwnData
from .design import DesignSection
from .groups import GroupSection
from .identifiers import IdentifierSection
from .job import Job, pathway_job, platform_job
from .loading import NotReadyError
from .method import MethodSection
from .options import OptionSection
from .pathways import PathwaySection
from .previewer import Previewer
from .runner import Runner
from .subset import SubsetSection


class Setup(Group):
    """The form that describes a comparison. Run puts the result into the state.

    Parameters
    ----------
    state
        The result and the selection that it shares with other widgets.
    data
        The data to compare, or the path of an expression file; by default, the example.
    pathways, groupby
        As in `explore`.

    Examples
    --------
    >>> import dnapath_widgets as dw
    >>> setup = dw.widgets.Setup(dw.widgets.State())
    >>> setup.pathways.search.value = "DAP12"
    >>> setup.runner.run().join()
    >>> setup.state.result.group_sizes
    {'B': 95, 'T': 33}
    """

    def __init__(
        self,
        state: State,
        data: "OwnData | None" = None,
        pathways: Mapping[str, Iterable[Any]] | None = None,
        *,
        groupby: str | None = None,
    ) -> None:
        self.data = DataSection(state, data, groupby)
        self.subset = SubsetSection()
        self.groups = GroupSection(groupby)
        self.pathways = PathwaySection(state, pathways)
        self.network = MethodSection()
        self.design = DesignSection()
        self.identifiers = IdentifierSection(state)
        self.own_options = OptionSection()
        self.options = OptionSection([*SHARED_OPTIONS.values(), N_JOBS])
        self.runner = Runner(state, self.job, self._preview)
        self._previewer = Previewer()
        self._stacked = lru_cache(maxsize=1)(_stacked)
        self._chosen: Recipe | InputError = NotReadyError()

        self._rare: dict[str, list[Section]] = {
            "Choose samples": [self.subset],
            "Covariates and pairing": [self.design],
            "Identifiers and edge sets": [self.identifiers],
            "More options": [self.own_options, self.options],
        }
        self.folds = fold({title: box(parts, "dp-section") for title, parts in self._rare.items()})
        steps = [self.data, self.groups, self.pathways, self.network]
        super().__init__(state, [box([*steps, self.folds], "dp-form"), self.runner], "dp-setup")
        self._asked = [self.network, self.design, self.identifiers, self.own_options, self.options]
        on_value(self.network.method, self._offer_options)
        on_value(self.network.measure, self._offer_options)
        self.data.observe(self._take_data, "edits")
        self.subset.observe(self._take_samples, "edits")
        for section in (self.groups, self.pathways, *self._asked):
            section.observe(self._check, "edits")
        self.data.reload()

    def job(self) -> Job:
        """Return what Run would do, or raise the reason why it cannot."""
        if isinstance(data := self._chosen, InputError):
            raise type(data)(str(data))
        keywords = self.groups.keywords()
        keywords |= {k: v for section in self._asked for k, v in section.keywords().items()}
        if self.groups.column.value is self.groups.continuous:
            self.network.require_continuous()
        if self.data.source is self.data.platforms:
            job = platform_job(self.data.recipe, data, self.data.platforms.chain.value, keywords)
        else:
            job = pathway_job(data, self.pathways.keywords()["pathways"], keywords)
        if self.groups.column.value is self.groups.survival:
            data, options = self._values(data)
            return replace(job, cox_models=self.groups.survival.cox_models(data, options["scale"]))
        return job

    def _check(self, _: object = None) -> None:
        # A choice that is folded away still counts, also once other data have been chosen.
        self.folds.titles = [
            f"{title} (in use)" if any(part.in_use for part in parts) else title
            for title, parts in self._rare.items()
        ]
        self.runner.check()

    def _take_data(self, _: object) -> None:
        section = self.data
        show(self.pathways, section.source is not section.platforms)
        self._chosen, self.state.preview = NotReadyError("Checking…"), None
        with suppress(InputError):
            recipe = section.recipe
            self.subset.offer(recipe.value.obs)
            self.design.offer(recipe.value.obs)
            self.pathways.offer_simulated(recipe.inputs[0] if section.is_simulated else None)
        self._take_samples()

    def _take_samples(self, _: object = None) -> None:
        with self.state.acting():
            try:
                self._chosen = self.subset.apply(self.data.recipe)
            except InputError as error:
                self._chosen = error
            self.groups.offer(self._chosen if isinstance(self._chosen, Recipe) else None)

    def _offer_options(self) -> None:
        with self.state.acting():
            self.own_options.offer(self.network.options)
            self._check()

    def _values(self, data: Recipe) -> tuple[Recipe, dict[str, Any]]:
        """Return the data as one table, and the options that bring it to a log scale."""
        controls = self.options.controls
        options = {name: controls[name].value for name in ("scale", "impute", "centre_samples")}
        if self.data.source is not self.data.platforms:
            return data, options
        stacked = self._stacked(self.data.recipe, data, options["scale"], options["impute"])
        return stacked, {"scale": "log"}

    def _preview(self, plan: Plan | None) -> Preview | None:
        if not isinstance(data := self._chosen, Recipe):
            return None
        try:
            data, options = self._values(data)
        except InputError:  # The check of the set-up reports it.
            return None
        if plan is None:
            return self._previewer.describe(data, self.groups.labels, self.groups.chosen, options)
        labels = plan.cohort.table()["group"]
        return self._previewer.describe(data, labels, plan.cohort.groups, options, plan.notes)


def _stacked(whole: Recipe, kept: Recipe, scale: str, impute: bool) -> Recipe:
    """Log each of the platforms that make up `whole`, and keep the samples of `kept`."""
    data = stack_platforms(*values_of(whole.inputs), scale=scale, impute=impute)
    return replace(kept, value=data[data.obs_names.isin(kept.value.obs_names)])
