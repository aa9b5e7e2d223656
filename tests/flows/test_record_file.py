"""Training records are read from disk when they are asked for."""

from dataclasses import replace

from gistmill_flows.data.record_file import RecordFile
from stories import stories, story, write_jsonl


def test_it_is_a_sequence_of_the_records_even_once_the_file_is_gone(tmp_path):
    records = [*stories(3), replace(story(3), title="Cầu\u2028đã mở\n")]
    stored = RecordFile(path := write_jsonl(tmp_path / "train.jsonl", records))
    path.unlink()
    assert [*stored] == records
    assert (len(stored), stored[-1], stored[1:9:2]) == (4, records[-1], records[1::2])


def test_an_empty_file_has_no_records(tmp_path):
    assert [*RecordFile(write_jsonl(tmp_path / "train.jsonl", []))] == []
