"""The set-up as a whole."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import ipywidgets as w
import pandas as pd

from ...analysis.options import SHARED_OPTIONS
from ..parts import Group, box
from ..state import State
from .controls import on_value
from .options import DesignSection, OptionSection
from .runner import Runner
from .sections import DataSection, GroupSection, MeasureSection, PathwaySection
from .sources import collections, data_sets

if TYPE_CHECKING:
    from anndata import AnnData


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
        data: "AnnData | pd.DataFrame | None" = None,
        pathways: Mapping[str, Iterable[Any]] | None = None,
        *,
        groupby: str | None = None,
    ) -> None:
        offered_data, offered_pathways = data_sets(data, groupby), collections(pathways)
        self._groupby = groupby
        self.data = DataSection(offered_data)
        self.groups = GroupSection()
        self.pathways = PathwaySection(offered_pathways)
        self.network = MeasureSection()
        self.design = DesignSection()
        self.own_options = OptionSection()
        self.options = OptionSection(SHARED_OPTIONS)
        self.runner = Runner(state, self.keywords)

        steps = [self.data, self.groups, self.pathways, self.network]
        folded = w.Accordion(
            [self.design, box([self.own_options, self.options], "dp-section")],
            titles=["Covariates and pairing", "More options"],
        )
        super().__init__(state, [box([*steps, folded], "dp-form"), self.runner], "dp-setup")
        self._sections = [*steps, self.design, self.own_options, self.options]
        on_value(self.data.menu, self._offer_columns)
        on_value(self.network.method, self._offer_options)
        on_value(self.network.measure, self._offer_options)
        for section in self._sections:
            section.observe(self._check, "edits")
        self._check()

    def keywords(self) -> dict[str, Any]:
        """Return the arguments that Run would give to `compare`."""
        return {k: v for section in self._sections for k, v in section.keywords().items()}

    def _check(self, _: object = None) -> None:
        self.runner.check()

    def _offer_columns(self) -> None:
        with self.state.acting():
            self.groups.offer(self.data.data.obs, self._groupby)
            self.design.offer(self.data.data.obs)
            self._check()

    def _offer_options(self) -> None:
        with self.state.acting():
            self.own_options.offer(self.network.options)
            self._check()
