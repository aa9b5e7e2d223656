"""The third stage: writes the records that validation kept, in a file for each split."""

import json
from collections import Counter

from gistmill.corpus import SPLITS
from gistmill_flows.data.entries import read_entries
from gistmill_flows.data.stage_files import StageFiles
from gistmill_flows.data.validation_report import ValidationReport
from gistmill_flows.workspace.files import replacing, write_text


def prepare(files: StageFiles) -> None:
    """Records are sorted by a hash of their text, so a version depends on content alone."""
    left_out = set(ValidationReport.load(files.validation_report).left_out_rows)
    lines: dict[str, list[tuple[str, bytes]]] = {split: [] for split in SPLITS}
    languages: Counter[str | None] = Counter()
    for row, entry in enumerate(read_entries(files.entries)):
        if row not in left_out:
            assert entry.split and entry.text_key
            line = json.dumps(entry.record, ensure_ascii=False).encode() + b"\n"
            # Reversed, because the hash's first digits chose the split.
            lines[entry.split].append((entry.text_key[::-1], line))
            languages[entry.language] += 1
    for split in SPLITS:
        with replacing(files.prepared / f"{split}.jsonl") as draft, draft.open("wb") as file:
            file.writelines(line for _, line in sorted(lines[split]))
    counts = {"records": {split: len(lines[split]) for split in SPLITS}, "languages": languages}
    write_text(files.counts, json.dumps(counts, sort_keys=True))
