"""What is on view. Widgets read and write this, and know nothing of each other."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from threading import RLock
from typing import Any

import traitlets as t

from ..errors import InputError
from ..pl.detail import Pair, PathwayView, check_edge, check_gene, check_pair, pathway_detail
from ..pl.edge_figure import can_adjust
from ..pl.graph import MAX_EDGES
from ..pl.panels import VIEW
from ..results.result import Result
from .filters import Filter
from .preview import Preview
from .recipes import Origin

logger = logging.getLogger(__name__)


class State(t.HasTraits):
    """The result and the selection that linked widgets share.

    Parameters
    ----------
    result
        The result to start with, if there is one.

    Attributes
    ----------
    result
        Setting it selects its top pathway and its first two groups.
    pathway
        The pathway on view. Changing it clears `gene`, `edge` and `n_edges`.
    gene
        A gene of that pathway, or None. Give its identifier or its symbol.
    edge
        Two genes of that pathway, or None. If both are set, `gene` is one of its ends.
    pair
        The two groups on view.
    n_edges
        How many of the strongest edges the network draws; None is automatic.
    view
        What the network draws: ``"difference"``, ``"first"``, ``"second"`` or ``"both"``.
    adjusted
        Plot an edge's samples less what the pathway's other genes explain.
    pathway_filter, gene_filter, edge_filter
        The `Filter` of each kind of table.
    origin, preview
        How the result came about, and what the set-up's data look like. The set-up writes them.
    error
        What last went wrong, in plain words, or an empty string.

    Examples
    --------
    >>> import dnapath_widgets as dw
    >>> pathways = dw.reactome().search("DAP12")
    >>> options = {"groupby": "lineage", "background": False, "progress": False}
    >>> result = dw.compare(dw.example(), pathways, **options)
    >>> state = dw.widgets.State(result)
    >>> state.pathway = "DAP12 interactions"
    >>> state.edge = ("SYK", "LCK")
    >>> state.edge, state.pair
    (('LCK', 'SYK'), ('B', 'T'))
    """

    result = t.Instance(Result, allow_none=True)
    pathway = t.Unicode(None, allow_none=True)
    gene = t.Unicode(None, allow_none=True)
    edge = t.Any(None)
    pair = t.Any(None)
    n_edges = t.Int(None, allow_none=True, min=1, max=MAX_EDGES)
    view = t.Unicode(VIEW.default)
    adjusted = t.Bool(False)
    pathway_filter = t.Instance(Filter, ())
    gene_filter = t.Instance(Filter, ())
    edge_filter = t.Instance(Filter, ())
    origin = t.Instance(Origin, allow_none=True)
    preview = t.Instance(Preview, allow_none=True)
    error = t.Unicode("")

    def __init__(self, result: Result | None = None) -> None:
        super().__init__()
        self._turn = RLock()
        self._detail = lru_cache(maxsize=1)(pathway_detail)
        self._postponed: list[Callable[[], None]] | None = None
        self.result = result

    @property
    def detail(self) -> PathwayView | None:
        """The tables of the pathway on view, which all widgets share."""
        if self.result is None or self.pathway is None:
            return None
        return self._detail(self.result, self.pathway, self.pair)

    @property
    def shown_edge(self) -> Pair | None:
        """The selected edge, or else the strongest of the selected gene or of the pathway."""
        if self.edge is not None or (detail := self.detail) is None:
            return self.edge
        ends = detail.edges[["gene1", "gene2"]]
        first, second = (ends[(ends == self.gene).any(axis=1)] if self.gene else ends).iloc[0]
        return first, second

    @property
    def own_origin(self) -> Origin | None:
        """The origin, unless the result has since been replaced from code."""
        return self.origin if self.origin and self.origin.result is self.result else None

    def go_to(self, pathway: str, *, gene: str | None = None, edge: object = None) -> None:
        """Select a pathway and something in it, so that widgets draw only once.

        Parameters
        ----------
        pathway
            The name of a tested pathway.
        gene
            A gene of that pathway, by identifier or symbol.
        edge
            Two genes of that pathway.
        """
        with self._turn:
            postponed: list[Callable[[], None]] = []
            self._postponed = postponed
            try:
                self.pathway = pathway
                self.gene, self.edge = gene, edge
            finally:
                self._postponed = None
                for callback in postponed:
                    callback()

    def watch(self, callback: Callable[[], None], *names: str) -> Callable[[], None]:
        """Call back now and whenever the named traits change.

        Traits that change together, as a pathway and its gene do, make one call.

        Parameters
        ----------
        callback
            Called without arguments. Its failures go to `error`.
        *names
            The traits to watch.

        Returns
        -------
        callable
            Call it to stop watching.
        """
        seen: list[Any] | None = None

        def on_change(_: object = None) -> None:
            nonlocal seen
            with self.acting():
                values = [getattr(self, name) for name in names]
                if self._postponed is not None:
                    self._postponed.append(on_change)
                elif values != seen:
                    seen = values
                    callback()

        self.observe(on_change, list(names))
        on_change()
        return lambda: self.unobserve(on_change, list(names))

    def reading(self) -> RLock:
        """Give the state's lock, so that no other thread acts while the caller reads.

        Returns
        -------
        threading.RLock
            For a ``with`` statement. Unlike `acting`, it lets exceptions through.
        """
        return self._turn

    @contextmanager
    def acting(self) -> Iterator[None]:
        """Hold the state's lock, and put any exception into `error`, where users see it.

        Yields
        ------
        None
            Use it in a ``with`` statement.
        """
        with self._turn:
            try:
                yield
            except Exception as error:
                self.error = in_plain_words(error)

    def _required(self) -> Result:
        if self.result is None:
            raise InputError("There is nothing to select yet. Press Run, or set state.result.")
        return self.result

    @t.validate("pathway")
    def _check_pathway(self, proposal: Any) -> str | None:
        if proposal.value is not None:
            self._required().members(proposal.value)
        return proposal.value

    @t.validate("gene")
    def _check_gene(self, proposal: Any) -> str | None:
        gene = proposal.value
        return None if gene is None else check_gene(self._required(), self.pathway, gene)

    @t.validate("edge")
    def _check_edge(self, proposal: Any) -> Pair | None:
        ends = proposal.value
        return None if ends is None else check_edge(self._required(), self.pathway, ends)

    @t.validate("view")
    def _check_view(self, proposal: Any) -> str:
        return VIEW.check(proposal.value)

    @t.validate("adjusted")
    def _check_adjusted(self, proposal: Any) -> bool:
        if proposal.value and not can_adjust(self._required()):
            raise InputError("Only a result of partial correlations has adjusted values.")
        return proposal.value

    @t.validate("pair")
    def _check_pair(self, proposal: Any) -> Pair | None:
        if self.result is None and proposal.value is None:
            return None
        return check_pair(self._required(), proposal.value)

    # These run before any widget's observer, so widgets never see a selection that is stale.
    @t.observe("result")
    def _start_afresh(self, _: object) -> None:
        names = [] if self.result is None else self.result.pathways.index
        with self.hold_trait_notifications():
            self.gene = self.edge = self.n_edges = None
            self.adjusted = False
            self.pathway_filter = self.gene_filter = self.edge_filter = Filter()
            self.pathway = next(iter(names), None)
            self.pair = None if self.result is None else self.result.groups[:2]

    @t.observe("pathway")
    def _leave_pathway(self, _: object) -> None:
        with self.hold_trait_notifications():
            self.gene = self.edge = self.n_edges = None

    @t.observe("gene", "edge")
    def _keep_gene_on_edge(self, change: Any) -> None:
        if self.gene is not None and self.edge is not None and self.gene not in self.edge:
            setattr(self, "edge" if change.name == "gene" else "gene", None)


def in_plain_words(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this. Choose fewer or smaller pathways."
    logger.error("Unexpected failure in the explorer", exc_info=error)
    return f"Something went wrong inside dnapath ({type(error).__name__}: {error})."
