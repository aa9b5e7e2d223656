"""The third stage: writes the records that validation kept, in a file for each split."""

import json
from collections import Counter, defaultdict
from dataclasses import replace

from gistmill.corpus import SPLITS
from gistmill.record import Provenance, Record
from gistmill_flows.data.entries import IngestedEntry, read_entries
from gistmill_flows.data.label_counts import count_labels
from gistmill_flows.data.stage_files import StageFiles
from gistmill_flows.data.validation_report import ValidationReport
from gistmill_flows.workspace.files import replacing, write_text


class Counts:
    """Of a dataset version's records, by split, by language and by who labelled them."""

    def __init__(self) -> None:
        self._records = dict.fromkeys(SPLITS, 0)
        self._languages: Counter[str | None] = Counter()
        self._labels: list[Provenance] = []

    def add(self, split: str, record: Record) -> None:
        self._records[split] += 1
        self._languages[record.language] += 1
        self._labels += [record.provenance] if record.provenance else []

    def to_text(self) -> str:
        counts = {"records": self._records, "languages": self._languages}
        # With no labels the key is absent, since this file is part of the version's hash.
        authors = {"labels": count_labels(self._labels)} if self._labels else {}
        return json.dumps(counts | authors, sort_keys=True)


def prepare(files: StageFiles) -> None:
    """Records are sorted by a hash of their text, so a version depends on content alone."""
    left_out = set(ValidationReport.load(files.validation_report).left_out_rows)
    texts_of_story = defaultdict(set)
    for entry in read_entries(files.entries, records=False):
        texts_of_story[entry.story].add(entry.text_key or "")
    lines: dict[str, list[tuple[str, bytes]]] = {split: [] for split in SPLITS}
    counts = Counts()
    for row, entry in enumerate(read_entries(files.entries)):
        if row not in left_out:
            assert entry.split and entry.text_key
            record = _stored_record(entry, texts_of_story[entry.story])
            line = json.dumps(record.to_json(), ensure_ascii=False).encode() + b"\n"
            lines[entry.split].append((sort_key(entry.text_key), line))
            counts.add(entry.split, record)
    for split in SPLITS:
        with replacing(files.prepared / f"{split}.jsonl") as draft, draft.open("wb") as file:
            file.writelines(line for _, line in sorted(lines[split]))
    write_text(files.counts, counts.to_text())


def sort_key(text_key: str) -> str:
    """Reversed, because the hash's first digits chose the split."""
    return text_key[::-1]


def _stored_record(entry: IngestedEntry, texts_of_story: set[str]) -> Record:
    """A test record names its story's other texts, so that the gate knows if a model saw one."""
    assert entry.record
    copies = texts_of_story - {entry.text_key} if entry.split == "test" else ()
    return replace(
        Record.from_json(entry.record),
        date=entry.date,
        story=entry.story if entry.story != entry.text_key else None,
        copies=tuple(sorted(copies)),
    )
