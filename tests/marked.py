"""A corpus in which three records hold a marker, and a search of stored bytes for it."""

from dataclasses import replace

from gistmill.record import Record
from stories import stories, wire_copy, write_jsonl

MARKER = "zqxjkw"
IDS = ["trained-1", "trained-2", "tested"]


def marked(record, record_id):
    text = f"{record.documents[0]} The witness {MARKER} left."
    return replace(record, id=record_id, documents=(text,), title=f"On {MARKER}")


def write_corpus(folder):
    """Two marked stories are in `train`, so word lists have the marker. One is the worst of `test`,
    so reports quote it. Returns those three."""
    first, second, third = map(marked, stories(3, start=900), IDS)
    third = replace(third, references=(f"The witness {MARKER} left.",))
    write_jsonl(folder / "train.jsonl", [*stories(20), first, second, wire_copy(first)])
    write_jsonl(folder / "validation.jsonl", stories(10, start=100))
    write_jsonl(folder / "test.jsonl", [*stories(22, start=200), third])
    return first, second, third


def files_with_marker(*folders):
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return sorted(path for path in files if MARKER.encode() in path.read_bytes().lower())


def ids_in(dataset):
    dataset.check_out()
    assert dataset.is_intact()
    records: list[Record] = [r for split in dataset.info().records for r in dataset.stream(split)]
    assert len(records) == sum(dataset.info().records.values())
    return {record.id for record in records}
