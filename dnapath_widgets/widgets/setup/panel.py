"""The set-up as a whole."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...analysis.options import IMPUTE, N_JOBS, SCALE, SHARED_OPTIONS
from ...analysis.plan import Plan
from ...errors import InputError
from ..parts import Group, box
from ..preview import Preview
from ..recipes import Made
from ..state import State
from .controls import fold, on_value
from .data import DataSection, OwnData
from .extras import DesignSection, IdentifierSection
from .groups import GroupSection
from .job import Job, pathway_job, platform_job
from .loading import NotReadyError
from .measure import MeasureSection
from .options import OptionSection
from .pathways import PathwaySection
from .previewer import Previewer
from .runner import Runner
from .samples import SubsetSection


class Setup(Group):
    """The form that describes a comparison. Run puts the result into the state.

    It takes the data, the pathways and the column as `explore` does.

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
        self.network = MeasureSection()
        self.design = DesignSection()
        self.identifiers = IdentifierSection(state)
        self.own_options = OptionSection()
        self.options = OptionSection([*SHARED_OPTIONS, N_JOBS])
        self.runner = Runner(state, self.job, self._preview)
        self._previewer = Previewer()
        self._chosen: Made | InputError = NotReadyError()

        rare = {
            "Choose samples": self.subset,
            "Covariates and pairing": self.design,
            "Identifiers and edge sets": self.identifiers,
            "Reactome's sizes": self.pathways.bundled.sizes,
            "More options": box([self.own_options, self.options], "dp-section"),
        }
        steps = [self.data, self.groups, self.pathways, self.network]
        super().__init__(state, [box([*steps, fold(rare)], "dp-form"), self.runner], "dp-setup")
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
            job = platform_job(self.data.made, data, self.data.platforms.chain.value, keywords)
        else:
            job = pathway_job(data, self.pathways.keywords()["pathways"], keywords)
        if self.groups.column.value is self.groups.survival:
            scale = keywords.get("scale", SCALE.default)
            return replace(job, cox_models=self.groups.survival.cox_models(data, scale))
        return job

    def _check(self, _: object = None) -> None:
        self.runner.check()

    def _take_data(self, _: object) -> None:
        section = self.data
        self.pathways.layout.display = "none" if section.source is section.platforms else None
        self._chosen, self.state.preview = NotReadyError("Checking…"), None
        with suppress(InputError):
            made = section.made
            self.subset.offer(made.value.obs)
            self.design.offer(made.value.obs)
            self.pathways.offer_simulated(made.inputs[0] if section.is_simulated else None)
        self._take_samples()

    def _take_samples(self, _: object = None) -> None:
        with self.state.acting():
            try:
                self._chosen = self.subset.apply(self.data.made)
            except InputError as error:
                self._chosen = error
            self.groups.offer(self._chosen if isinstance(self._chosen, Made) else None)

    def _offer_options(self) -> None:
        with self.state.acting():
            self.own_options.offer(self.network.options)
            self._check()

    def _preview(self, plan: Plan | None) -> Preview | None:
        if not isinstance(data := self._chosen, Made):
            return None
        options = {
            option.name: self.options.controls[option.name].value for option in (SCALE, IMPUTE)
        }
        if self.data.source is self.data.platforms:
            options["scale"] = "log"
        if plan is None:
            return self._previewer.describe(data, self.groups.labels, self.groups.chosen, options)
        labels = plan.cohort.table()["group"]
        return self._previewer.describe(data, labels, plan.cohort.groups, options, plan.notes)
