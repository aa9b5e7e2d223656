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
from gistmill_flows.labelling.review.assignments import Assignment, changing_assignments
from gistmill_flows.labelling.review.queue import QueuedArticle

_GOAL = 100  # labels, after which `gist` gains little
_ABANDONED = 3600  # seconds, after which an open article with no draft may go to another editor


class ReviewService:
    """Threads may share one, and other processes may have their own on the same name."""

    def __init__(self, corpus: NamedCorpus, queue: dict[str, QueuedArticle]) -> None:
        self._corpus, self._queue = corpus, queue
        self._drop = corpus.workspace.settings().text.drop
        self._labels: dict[str, Record] = {}  # the latest by a person, for each key
        self._files_read: set[Path] = set()
        self._notes_read: str | None = None  # their fingerprint
        self._lock = Lock()

    def open(self, editor: str, key: str | None = None) -> dict[str, Any]:
        """The page's state for one of the editor's earlier articles, or else their current one."""
        with self._assignments() as assignments:
            earlier = (a for a in self._of_editor(editor, assignments) if a.key == key)
            assignment = next(earlier, None)
            if not assignment or assignment.state == "open":
                assignment = self._current(editor, assignments)
            mine = self._of_editor(editor, assignments)
            place = mine.index(assignment) if assignment else len(mine)
            return {
                "name": self._corpus.name,
                "article": assignment and self._describe(assignment),
                "previous": mine[place - 1].key if place else None,
                "next": mine[place + 1].key if place + 1 < len(mine) else None,
                "progress": {
                    "yours": sum(a.state == "saved" for a in mine),
                    "all": len(self._labels),
                    "goal": min(_GOAL, len(self._labels.keys() | self._queue.keys())),
                    "left": sum(1 for _ in self._unassigned(assignments)),
                },
            }

    def draft(self, editor: str, key: str, text: str) -> None:
        with self._assignments() as assignments:
            self._assignment(editor, key, assignments).draft = text

    def save(self, editor: str, key: str, text: str) -> None:
        if not has_words(text := text.strip()):
            raise GistmillError("The summary is empty. Click a sentence, or type one.")
        with self._assignments() as assignments:
            assignment, item = self._assignment(editor, key, assignments), self._item(key)
            assert item
            if key not in self._labels or self._labels[key].references != (text,):
                label = new_label(item.record, text, "person", editor, assignment.suggested)
                self._corpus.labels.add([label])
            assignment.state, assignment.draft = "saved", None

    def skip(self, editor: str, key: str) -> None:
        with self._assignments() as assignments:
            if (assignment := self._assignment(editor, key, assignments)).state == "open":
                assignment.state = "skipped"

    @contextmanager
    def _assignments(self) -> Iterator[list[Assignment]]:
        """Also reads the labels that have come since, from here or from anywhere else."""
        with (
            self._lock,
            changing_assignments(self._corpus.workspace, self._corpus.name) as assignments,
        ):
            self._drop_forgotten()
            files = {*self._corpus.labels.files()}
            if self._files_read - files:
                self._labels, self._files_read = {}, set()
            new = (label for file in files - self._files_read for label in read_labels(file))
            for label in (each for each in new if not each.is_model_labelled):
                rivals = label, self._labels.get(key := content_id(label), label)
                self._labels[key] = max(rivals, key=lambda each: provenance_of(each).time)
            self._files_read = files
            yield assignments

    def _drop_forgotten(self) -> None:
        """A record may be forgotten while the page is open."""
        notes = self._corpus.labels.notes
        if (fingerprint := notes.fingerprint()) != self._notes_read:
            forgotten, self._notes_read = notes.records(), fingerprint
            self._queue = {
                k: item for k, item in self._queue.items() if item.record not in forgotten
            }

    def _item(self, key: str) -> QueuedArticle | None:
        """None for an article that only another corpus has."""
        if key in self._queue:
            return self._queue[key]
        return QueuedArticle(self._labels[key]) if key in self._labels else None

    def _of_editor(self, editor: str, assignments: list[Assignment]) -> list[Assignment]:
        return [a for a in assignments if a.editor == editor and self._item(a.key)]

    def _current(self, editor: str, assignments: list[Assignment]) -> Assignment | None:
        """The editor's open article, or else the next that nobody has. None once all are done."""
        for assignment in [a for a in self._of_editor(editor, assignments) if a.state == "open"]:
            if not self._was_reassigned(assignment, assignments):
                return assignment
            assignments.remove(assignment)
        if key := next(self._unassigned(assignments), None):
            assignments.append(assignment := Assignment(key, editor, time.time()))
            return assignment
        return None

    def _was_reassigned(self, assignment: Assignment, assignments: list[Assignment]) -> bool:
        """Whether an editor who left it untouched should now get another."""
        is_taken = any(
            a.key == assignment.key and a.editor != assignment.editor and _reserves_article(a)
            for a in assignments
        )
        return not assignment.draft and (is_taken or assignment.key in self._labels)

    def _unassigned(self, assignments: list[Assignment]) -> Iterator[str]:
        held = {assignment.key for assignment in assignments if _reserves_article(assignment)}
        return (key for key in self._queue if key not in held and key not in self._labels)

    def _assignment(self, editor: str, key: str, assignments: list[Assignment]) -> Assignment:
        """It is made anew if the article was given away meanwhile, so that no work is lost."""
        if not (item := self._item(key)):
            raise GistmillError("That article is no longer offered. Copy your text, and reload.")
        assignment = next((a for a in assignments if (a.editor, a.key) == (editor, key)), None)
        if not assignment:
            assignment = Assignment(key, editor, 0, suggested=bool(item.suggestion))
            assignments.append(assignment)
        assignment.time = time.time()
        return assignment

    def _describe(self, assignment: Assignment) -> dict[str, Any]:
        item, label = self._item(assignment.key), self._labels.get(assignment.key)
        assert item
        # A suggestion is for an empty box. What was begun without one stays fresh.
        is_empty = label is None and assignment.draft is None
        suggestion = item.suggestion if is_empty or assignment.suggested else None
        assignment.suggested |= bool(suggestion) or bool(label and provenance_of(label).suggested)
        assignment.time = time.time()
        start = label.references[0] if label else suggestion or ""
        article = describe_article(item.record, suggestion, self._corpus.dataset.length, self._drop)
        return article | {
            "key": assignment.key,
            "state": assignment.state,
            "text": start if assignment.draft is None else assignment.draft,
        }


def _reserves_article(assignment: Assignment) -> bool:
    """Whether it keeps its article from other editors. Once it is saved, its label does that."""
    is_active = bool(assignment.draft) or time.time() - assignment.time < _ABANDONED
    return assignment.state == "skipped" or (assignment.state == "open" and is_active)
