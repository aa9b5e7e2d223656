"""The third stage: writes the records that validation kept, in a file for each split."""

import json
from collections import Counter, defaultdict
from dataclasses import replace

from gistmill.corpus import SPLITS
from gistmill.record import Record
from gistmill_flows.data.entries import IngestedEntry, read_entries
from gistmill_flows.data.labels.counts import count_labels
from gistmill_flows.data.stage_files import StageFiles
from gistmill_flows.data.validation_report import ValidationReport
from gistmill_flows.workspace.files import replacing, write_text


def prepare(files: StageFiles) -> None:
    """Records are sorted by a hash of their text, so a version depends on content alone."""
    left_out = set(ValidationReport.load(files.validation_report).left_out_rows)
    texts_of_story = defaultdict(set)
    for entry in read_entries(files.entries):
        texts_of_story[entry.story].add(entry.text_key or "")
    lines: dict[str, list[tuple[str, bytes]]] = {split: [] for split in SPLITS}
    languages: Counter[str | None] = Counter()
    labels = []
    for row, entry in enumerate(read_entries(files.entries)):
        if row not in left_out:
            assert entry.split and entry.text_key
            record = _stored_record(entry, texts_of_story[entry.story])
            line = json.dumps(record.to_json(), ensure_ascii=False).encode() + b"\n"
            # Reversed, because the hash's first digits chose the split.
            lines[entry.split].append((entry.text_key[::-1], line))
            languages[entry.language] += 1
            labels += [record.provenance] if record.provenance else []
    for split in SPLITS:
        with replacing(files.prepared / f"{split}.jsonl") as draft, draft.open("wb") as file:
            file.writelines(line for _, line in sorted(lines[split]))
    counts = {"records": {split: len(lines[split]) for split in SPLITS}, "languages": languages}
    # With no labels the key is absent, since this file is part of the version's hash.
    authors = {"labels": count_labels(labels)} if labels else {}
    write_text(files.counts, json.dumps(counts | authors, sort_keys=True))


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
