"""Asks about a few records at once, until there are enough labels."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from itertools import islice

from gistmill.errors import GistmillError
from gistmill.runtime.progress import progress
from gistmill_flows.labelling.candidates import Candidate
from gistmill_flows.labelling.teacher.labeller import Outcome

log = logging.getLogger("gistmill")

# With no label between them. Then the teacher is at fault, and further requests would be wasted.
_MOST_FAILURES, _MOST_DROPPED = 5, 20


@dataclass
class OutcomeCounts:
    added: int = 0
    shortened: int = 0  # of those added, how many are of a text's opening
    failed: int = 0  # requests that got no answer; the next run makes them again
    dropped: Counter[str] = field(default_factory=Counter)  # answers, by what was wrong
    last_failure: str | None = None

    def add(self, outcome: Outcome) -> None:
        if outcome.failure:
            self.failed, self.last_failure = self.failed + 1, outcome.failure
        elif outcome.dropped:
            self.dropped[outcome.dropped] += 1
        else:
            self.added += 1
            self.shortened += outcome.shortened

    def describe_failures(self) -> str:
        """Why there were no labels."""
        causes = ", ".join(f"{cause}: {count}" for cause, count in self.dropped.items())
        parts = [f"answers were dropped ({causes})"] if causes else []
        parts += [f"{self.failed} requests failed, the last as {self.last_failure}"] * bool(
            self.failed
        )
        return "; ".join(parts)


def ask_until_enough(
    ask: Callable[[Candidate], Outcome],
    candidates: list[Candidate],
    wanted: int,
    at_once: int,
    counts: OutcomeCounts,
) -> None:
    """Never asks for more than could be needed. When it stops, open requests finish and count."""
    waiting, since_label = iter(candidates), OutcomeCounts()
    running: set[Future[Outcome]] = set()
    with (
        progress("Labelling", min(wanted, len(candidates))) as advance,
        ThreadPoolExecutor(at_once) as threads,
    ):
        try:
            while True:
                room = min(at_once, wanted - counts.added) - len(running)
                running |= {threads.submit(ask, each) for each in islice(waiting, room)}
                if not running:
                    return
                running.remove(done := next(iter(wait(running, return_when=FIRST_COMPLETED).done)))
                counts.add(outcome := done.result())
                since_label.add(outcome)
                if since_label.added:
                    advance(1)
                    since_label = OutcomeCounts()
                elif (
                    since_label.failed >= _MOST_FAILURES
                    or since_label.dropped.total() >= _MOST_DROPPED
                ):
                    raise GistmillError(
                        f"The teacher gives no summaries: {since_label.describe_failures()}."
                    )
        finally:
            _finish(running, counts)


def _finish(running: Iterable[Future[Outcome]], counts: OutcomeCounts) -> None:
    if unfinished := [future for future in running if not future.done()]:
        log.info("Waiting for %d open requests, so that their answers are kept", len(unfinished))
    for future in running:
        if not future.exception():
            counts.add(future.result())
