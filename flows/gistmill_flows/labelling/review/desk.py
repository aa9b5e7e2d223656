"""Does what an editor asks: open, draft, save or skip. Each change is on disk before the reply."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

from gistmill.corpus.fields import content_id
from gistmill.errors import GistmillError
from gistmill.record import Record
from gistmill.text.words import has_words
from gistmill_flows.data.labels.store import new_label, provenance_of, read_labels
from gistmill_flows.data.named_corpus import NamedCorpus
from gistmill_flows.labelling.review.article import describe_article
from gistmill_flows.labelling.review.queue import Item
from gistmill_flows.labelling.review.visits import Visit, changing_visits

_GOAL = 100  # labels, after which `gist` gains little
_ABANDONED = 3600  # seconds, after which an open article with no draft may go to another editor


class Desk:
    """Threads may share one, and other processes may have their own on the same name."""

    def __init__(self, corpus: NamedCorpus, queue: dict[str, Item]) -> None:
        self._target, self._queue = corpus, queue
        self._drop = corpus.workspace.settings().text.drop
        self._labels: dict[str, Record] = {}  # the latest by a person, for each key
        self._files_read: set[Path] = set()
        self._notes_read: str | None = None  # their fingerprint
        self._lock = Lock()

    def open(self, editor: str, key: str | None = None) -> dict[str, Any]:
        """The page's state for one of the editor's earlier articles, or else their current one."""
        with self._visits() as visits:
            visit = next((v for v in self._of(editor, visits) if v.key == key), None)
            if not visit or visit.state == "open":
                visit = self._current(editor, visits)
            mine = self._of(editor, visits)
            place = mine.index(visit) if visit else len(mine)
            return {
                "name": self._target.name,
                "article": visit and self._show(visit),
                "previous": mine[place - 1].key if place else None,
                "next": mine[place + 1].key if place + 1 < len(mine) else None,
                "progress": {
                    "yours": sum(v.state == "saved" for v in mine),
                    "all": len(self._labels),
                    "goal": min(_GOAL, len(self._labels.keys() | self._queue.keys())),
                    "left": sum(1 for _ in self._free(visits)),
                },
            }

    def draft(self, editor: str, key: str, text: str) -> None:
        with self._visits() as visits:
            self._visit(editor, key, visits).draft = text

    def save(self, editor: str, key: str, text: str) -> None:
        if not has_words(text := text.strip()):
            raise GistmillError("The summary is empty. Click a sentence, or type one.")
        with self._visits() as visits:
            visit, item = self._visit(editor, key, visits), self._item(key)
            assert item
            if key not in self._labels or self._labels[key].references != (text,):
                label = new_label(item.record, text, "person", editor, visit.suggested)
                self._target.labels.add([label])
            visit.state, visit.draft = "saved", None

    def skip(self, editor: str, key: str) -> None:
        with self._visits() as visits:
            if (visit := self._visit(editor, key, visits)).state == "open":
                visit.state = "skipped"

    @contextmanager
    def _visits(self) -> Iterator[list[Visit]]:
        """Also reads the labels that have come since, from here or from anywhere else."""
        with self._lock, changing_visits(self._target.workspace, self._target.name) as visits:
            self._drop_forgotten()
            files = {*self._target.labels.files()}
            if self._files_read - files:
                self._labels, self._files_read = {}, set()
            new = (label for file in files - self._files_read for label in read_labels(file))
            for label in (each for each in new if not each.is_model_labelled):
                rivals = label, self._labels.get(key := content_id(label), label)
                self._labels[key] = max(rivals, key=lambda each: provenance_of(each).time)
            self._files_read = files
            yield visits

    def _drop_forgotten(self) -> None:
        """A record may be forgotten while the page is open."""
        notes = self._target.labels.notes
        if (fingerprint := notes.fingerprint()) != self._notes_read:
            forgotten, self._notes_read = notes.records(), fingerprint
            self._queue = {
                k: item for k, item in self._queue.items() if item.record not in forgotten
            }

    def _item(self, key: str) -> Item | None:
        """None for an article that only another corpus has."""
        if key in self._queue:
            return self._queue[key]
        return Item(self._labels[key]) if key in self._labels else None

    def _of(self, editor: str, visits: list[Visit]) -> list[Visit]:
        return [visit for visit in visits if visit.editor == editor and self._item(visit.key)]

    def _current(self, editor: str, visits: list[Visit]) -> Visit | None:
        """The editor's open article, or else the next that nobody has. None once all are done."""
        for visit in [each for each in self._of(editor, visits) if each.state == "open"]:
            if not self._is_given_away(visit, visits):
                return visit
            visits.remove(visit)
        if key := next(self._free(visits), None):
            visits.append(visit := Visit(key, editor, time.time()))
            return visit
        return None

    def _is_given_away(self, visit: Visit, visits: list[Visit]) -> bool:
        """Whether an editor who left it untouched should now get another."""
        is_taken = any(
            v.key == visit.key and v.editor != visit.editor and _holds(v) for v in visits
        )
        return not visit.draft and (is_taken or visit.key in self._labels)

    def _free(self, visits: list[Visit]) -> Iterator[str]:
        held = {visit.key for visit in visits if _holds(visit)}
        return (key for key in self._queue if key not in held and key not in self._labels)

    def _visit(self, editor: str, key: str, visits: list[Visit]) -> Visit:
        """It is made anew if the article was given away meanwhile, so that no work is lost."""
        if not (item := self._item(key)):
            raise GistmillError("That article is no longer offered. Copy your text, and reload.")
        visit = next((v for v in visits if (v.editor, v.key) == (editor, key)), None)
        if not visit:
            visits.append(visit := Visit(key, editor, 0, suggested=bool(item.suggestion)))
        visit.time = time.time()
        return visit

    def _show(self, visit: Visit) -> dict[str, Any]:
        item, label = self._item(visit.key), self._labels.get(visit.key)
        assert item
        # A suggestion is for an empty box. What was begun without one stays fresh.
        is_empty = label is None and visit.draft is None
        suggestion = item.suggestion if is_empty or visit.suggested else None
        visit.suggested |= bool(suggestion) or bool(label and provenance_of(label).suggested)
        visit.time = time.time()
        start = label.references[0] if label else suggestion or ""
        return describe_article(
            item.record, suggestion, self._target.dataset.length, self._drop
        ) | {
            "key": visit.key,
            "state": visit.state,
            "text": start if visit.draft is None else visit.draft,
        }


def _holds(visit: Visit) -> bool:
    """Whether it keeps its article from other editors. Once it is saved, its label does that."""
    is_active = bool(visit.draft) or time.time() - visit.time < _ABANDONED
    return visit.state == "skipped" or (visit.state == "open" and is_active)
