"""A text is stored in several files, and in most dataset versions. It is parsed and hashed once."""

import json
from dataclasses import replace
from hashlib import sha256

from gistmill.record import Record
from gistmill_flows.data.forgotten.hashes import HashedText


class RecordCache:
    def __init__(self) -> None:
        self._texts: dict[tuple[str, ...], HashedText] = {}
        self._parsed: dict[bytes, Record] = {}  # by the hash of its line

    def add(self, record: Record) -> Record:
        """An equal record, which shares its text's memory with the others that have that text."""
        text = self._texts.setdefault(record.documents, HashedText(record.documents))
        return replace(record, documents=text.documents)

    def parse(self, line: bytes) -> Record:
        """The record on a line of a dataset version."""
        if (key := sha256(line).digest()) not in self._parsed:
            self._parsed[key] = self.add(Record.from_json(json.loads(line)))
        return self._parsed[key]

    def hashed(self, documents: tuple[str, ...]) -> HashedText:
        """A text that was not added is not kept."""
        return self._texts.get(documents) or HashedText(documents)
