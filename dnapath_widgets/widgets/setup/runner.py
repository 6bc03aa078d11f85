"""Checks and runs comparisons in the background, while the page stays alive."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from threading import Event, Thread
from time import monotonic
from typing import Any

import traitlets as t

from ...analysis.plan import Plan
from ...analysis.resources import affordable_threads
from ...wording import counted, roughly
from ..assets import script, stylesheet
from ..parts import View
from ..preview import Preview
from ..state import State, in_plain_words
from .job import Job
from .loading import NotReadyError

# The server drops messages that come too fast, and the last one is the one that matters.
SECONDS_BETWEEN_UPDATES = 0.09


class Runner(View):
    """The Run and Cancel buttons, with what a run would do or how far it is.

    Attributes
    ----------
    outlook, estimate
        How many pathways the set-up would test, and in what time.
    caution
        That the design can only rank the pathways, or an empty string.
    problem
        Why the set-up cannot run, or an empty string.
    waiting
        The set-up awaits the user or a file, as `outlook` then says.
    outcome
        How the last run ended, if it gave no result.
    """

    _esm = script("runner")
    _css = stylesheet("setup")
    actions = ("run", "cancel")
    late = (
        "running",
        "progress",
        "outlook",
        "caution",
        "estimate",
        "problem",
        "waiting",
        "outcome",
    )

    running = t.Bool(False).tag(sync=True)
    progress = t.Float(0).tag(sync=True)
    outlook = t.Unicode().tag(sync=True)
    caution = t.Unicode().tag(sync=True)
    estimate = t.Unicode().tag(sync=True)
    problem = t.Unicode().tag(sync=True)
    waiting = t.Bool(False).tag(sync=True)
    outcome = t.Unicode().tag(sync=True)

    def __init__(
        self,
        state: State,
        job: Callable[[], Job],
        preview: Callable[[Plan | None], Preview | None],
    ) -> None:
        super().__init__(state, "dp-runner")
        self._job, self._preview = job, preview
        self._cancelled, self._outdated = Event(), Event()
        # Apart, because the first estimate compiles the kernels, and no check should wait for it.
        self._checker, self._estimator = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._on_close.callback(self._stop)

    def check(self) -> Future[None]:
        """Find out in the background what the set-up would do, and drop earlier checks."""
        self._outdated.set()
        self._outdated = Event()
        blank = dict.fromkeys(("caution", "estimate", "problem", "outcome"), "")
        self._announce(self._outdated, outlook="Checking…", waiting=False, **blank)
        return self._checker.submit(self._check, self._outdated)

    def run(self) -> Thread | None:
        """Start the comparison, unless one is running. Join the thread to wait for it."""
        if self.running:
            return None
        job, self._cancelled = self._job(), Event()
        self.state.error = ""
        self._announce(self._cancelled, running=True, progress=0, outcome="")
        thread = Thread(target=self._run, args=(job, self._cancelled), daemon=True)
        thread.start()
        return thread

    def cancel(self) -> None:
        """Give up the run at once, and keep the previous result."""
        with self.state.acting():
            if self.running:
                self._announce(self._cancelled, running=False, outcome="Cancelled.")
                self._cancelled.set()

    def _announce(self, dropped: Event, **traits: Any) -> None:
        with self.state.acting(), self.hold_sync():
            if not dropped.is_set():
                for name, value in traits.items():
                    self.set_trait(name, value)

    def _check(self, outdated: Event) -> None:
        if outdated.is_set():
            return
        prepared = None
        try:
            with self.state.reading():
                job = self._job()
            prepared = job.plan()
            affordable_threads(map(len, prepared.members.values()), len(prepared.cohort.groups))
        except NotReadyError as error:
            self._announce(outdated, outlook=str(error), waiting=True)
        except Exception as error:
            self._announce(outdated, outlook="", problem=in_plain_words(error))
        else:
            self._announce(outdated, outlook=_outlook(prepared), caution=prepared.caution)
            with suppress(RuntimeError):  # It was closed in the meantime.
                n_jobs = job.keywords.get("n_jobs")
                self._estimator.submit(self._estimate, prepared, n_jobs, outdated)
        self._show_preview(prepared, outdated)

    def _show_preview(self, prepared: Plan | None, outdated: Event) -> None:
        try:
            preview = None if outdated.is_set() else self._preview(prepared)
        except Exception as error:
            preview, self.state.error = None, in_plain_words(error)
        with self.state.acting():
            if not outdated.is_set():
                self.state.preview = preview

    def _estimate(self, prepared: Plan, n_jobs: int | None, outdated: Event) -> None:
        if outdated.is_set() or self.running:
            return
        try:
            estimate = roughly(prepared.seconds(n_jobs))
        except Exception as error:
            estimate = in_plain_words(error)
        self._announce(outdated, estimate=estimate)

    def _run(self, job: Job, cancelled: Event) -> None:
        shown = monotonic()

        def report(done: int, total: int) -> None:
            nonlocal shown
            if cancelled.is_set():
                raise CancelledError
            if monotonic() - shown >= SECONDS_BETWEEN_UPDATES:
                shown = monotonic()
                self._announce(cancelled, progress=done / total)

        try:
            origin = job.run(report)
        except CancelledError:
            return
        except Exception as error:
            self._finish(cancelled, "The run failed.", error=in_plain_words(error))
        else:
            self._finish(cancelled, "", result=origin.result, origin=origin)

    def _finish(self, cancelled: Event, outcome: str, **changes: Any) -> None:
        with self.state.acting():
            if not cancelled.is_set():
                for name, value in changes.items():
                    self.state.set_trait(name, value)
                self._announce(cancelled, running=False, outcome=outcome)

    def _stop(self) -> None:
        self._cancelled.set()
        self._outdated.set()
        self._checker.shutdown(wait=False)
        self._estimator.shutdown(wait=False)


def _outlook(prepared: Plan) -> str:
    skipped = f" ({len(prepared.skipped):,} skipped)" if len(prepared.skipped) else ""
    verb = "matches" if len(prepared.members) == 1 else "match"
    return (
        f"{counted(len(prepared.members), 'pathway')} {verb} the data{skipped}. "
        f"{counted(len(prepared.values), 'sample')} will be compared."
    )
