"""Chooses the two groups on view."""

from itertools import combinations
from typing import Any

import ipywidgets as w

from .parts import Group, show
from .state import State


class PairPicker(Group):
    """A menu of the pairs of groups. It hides while a result has only two.

    Parameters
    ----------
    state
        The result and the selection that it shares with other widgets.
    """

    def __init__(self, state: State) -> None:
        self.menu = w.Dropdown(description="Show", tooltip="The two groups that are drawn")
        super().__init__(state, [self.menu], "dp-pair")
        self.menu.observe(self._choose, "value")
        self.follow(self._list_pairs, "result", "pair")

    def _list_pairs(self) -> None:
        result, shown = self.state.result, self.state.pair
        groups = () if result is None else result.groups
        pairs = [shown if pair[::-1] == shown else pair for pair in combinations(groups, 2)]
        show(self, len(pairs) > 1)
        # New options select the first of them, which is not the user's choice.
        self.menu.unobserve(self._choose, "value")
        self.menu.options = [(" and ".join(pair), pair) for pair in pairs]
        self.menu.value = shown
        self.menu.observe(self._choose, "value")

    def _choose(self, change: Any) -> None:
        with self.state.acting():
            self.state.pair = change.new
