"""Starts and stops the review page's server."""

import logging
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

import uvicorn

from gistmill_flows.data.labels.sharing import share_labels
from gistmill_flows.data.labels.store import LabelStore
from gistmill_flows.data.named_corpus import NamedCorpus
from gistmill_flows.labelling.review.app import review_app
from gistmill_flows.labelling.review.queue import build_queue
from gistmill_flows.labelling.review.service import ReviewService
from gistmill_flows.runtime.loopback import listen
from gistmill_registry.store.credentials import describe_error

log = logging.getLogger("gistmill")

_SHARE_EVERY = 30  # seconds, when nobody saves


def serve_review(corpus: NamedCorpus, port: int, announce: Callable[[str, int], None]) -> None:
    """Serves until Ctrl-C or SIGTERM. `announce` gets the URL and the number of articles."""
    corpus.check_readable()
    with listen(port) as listener:
        corpus.workspace.create()
        share_labels(corpus.labels)
        queue = build_queue(corpus)
        # A name that has a corpus keeps it, so that editors can review one day's batch.
        if corpus.is_new:
            corpus.remember()
        with _sharing(corpus.labels) as share_soon:
            app = review_app(ReviewService(corpus, queue), share_soon)
            config = uvicorn.Config(app, http="h11", ws="none", lifespan="off", log_level="error")
            server = uvicorn.Server(config)
            # uvicorn raises the signal again when it has stopped, which must not cut sharing short.
            for stop in (signal.SIGINT, signal.SIGTERM):
                signal.signal(stop, server.handle_exit)
            announce(f"http://127.0.0.1:{listener.getsockname()[1]}", len(queue))
            server.run([listener])


@contextmanager
def _sharing(labels: LabelStore) -> Iterator[Callable[[], None]]:
    """Exchanges labels with any team in the background, so that no editor waits for its server."""
    due, stopping = Event(), Event()

    def keep_sharing() -> None:
        is_last = False
        while not is_last:
            due.wait(_SHARE_EVERY)
            due.clear()
            is_last = stopping.is_set()
            try:
                share_labels(labels)
            except Exception as error:
                log.warning(
                    "Labels are kept here until they can be shared: %s", describe_error(error)
                )

    (thread := Thread(target=keep_sharing, daemon=True)).start()
    try:
        yield due.set
    finally:
        stopping.set()
        due.set()
        thread.join()
