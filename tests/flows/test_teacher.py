"""`label`, against a mock that misbehaves and against a real server."""

import signal
import subprocess
from collections import Counter
from dataclasses import replace
from threading import Barrier, Event

import pytest

from commands import eventually, started
from gistmill import GistmillError
from gistmill.corpus import read_corpus, read_records
from gistmill.record import Record
from gistmill_flows import label
from gistmill_flows.data.labels.store import LabelStore
from gistmill_flows.labelling.candidates import find_candidates
from gistmill_flows.labelling.teacher.answers import summary_in
from gistmill_flows.labelling.teacher.client import Reply
from gistmill_flows.labelling.teacher.prompt import text_for
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.bundled import SAMPLE
from labelled import bare, summaries
from services import PASSWORD, free_port
from stories import stories, story, wire_copy, write_jsonl
from teachers import CHAT_MODEL, completion, error, key_sentence, mock_teacher, real_teacher

SOON = {"Retry-After": "0.01"}


@pytest.fixture
def ask(prefect, tmp_path):
    def ask(url, records, **options):
        corpus = write_jsonl(tmp_path / "news.jsonl", records)
        options = {"teacher_model": "big-model"} | options
        return label(corpus, teacher=url, workspace=tmp_path, **options)

    return ask


def test_it_asks_several_at_once_and_only_for_what_is_missing(ask, tmp_path, monkeypatch):
    monkeypatch.setenv("GISTMILL_TEACHER_KEY", PASSWORD)
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID"):
        monkeypatch.setenv(name, "for-another-server")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Other: for-another-server")
    together = Barrier(4, timeout=60)

    def reply(text):
        if len(heard) <= 4:
            together.wait()
        return key_sentence(text)

    new = stories(8)
    records = [*bare([*new, wire_copy(new[0]), wire_copy(story(9))]), story(9)]
    with mock_teacher(reply) as (url, heard):
        first = ask(url, records, limit=6, words=12, instructions="Name no ships.")
        second = ask(url, records)
    assert (first["added"], first["tokens"]) == (6, {"prompt": 300, "completion": 60})
    assert (second["added"], second["total"], len(heard)) == (2, 8, 8)
    assert set(summaries(tmp_path).values()) == {record.references[0] for record in new}
    assert "English, in at most 12 words" in heard[-1]["instructions"]
    assert heard[0]["instructions"].endswith("Name no ships.")
    assert heard[0]["headers"]["Authorization"] == f"Bearer {PASSWORD}"
    assert "for-another-server" not in str(heard[0]["headers"])
    stored = (file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert not any(PASSWORD.encode() in content for content in stored)


def test_bad_answers_are_counted_and_not_paid_for_twice(ask, tmp_path):
    records, tries, released = stories(10), Counter(), Event()
    replies = [
        completion(None),
        completion(records[1].references[0], "length"),
        completion("Chuyến phà ra đảo sẽ tạm ngừng trong sáu tuần vì trục chân vịt bị nứt."),
        completion("I am sorry, but I cannot help with that request."),
        completion(records[4].documents[0]),
        (200, {}, "<html>Sign in</html>"),
        error(503, headers=SOON),
        error(429, headers=SOON),
    ]

    def reply(text):
        tries[number := [record.documents[0] for record in records].index(text)] += 1
        if number == 8 and tries[8] == 1:
            released.wait(60)
        is_good = number > 7 or (number > 4 and tries[number] > (1 if number == 5 else 2))
        return key_sentence(text) if is_good else replies[number]

    with mock_teacher(reply) as (url, _):
        first = ask(url, bare(records), timeout=2, retries=2)
        released.set()
        second = ask(url, bare(records))
    faults = ["empty", "cut off", "in another language", "unrelated", "no shorter"]
    assert (first["added"], first["failed"], first["dropped"]) == (4, 1, dict.fromkeys(faults, 1))
    assert (second["added"], second["dropped"]) == (1, {})
    assert [tries[number] for number in range(10)] == [1, 1, 1, 1, 1, 2, 3, 3, 2, 1]
    assert summaries(tmp_path) == {record.id: record.references[0] for record in records[5:]}


def test_a_text_that_is_too_long_is_shortened_until_it_fits(ask):
    def reply(text):
        too_long = error(400, "the request exceeds the available context size")
        return too_long if len(text) > 1500 else key_sentence(text)

    long = Record((" ".join(record.documents[0] for record in stories(20)),), "long")
    with mock_teacher(reply) as (url, heard):
        result = ask(url, [long, *bare([story(99)])], max_input=3000, concurrency=1)
    assert (result["added"], result["shortened"]) == (2, 1)
    sent = [each["text"] for each in heard if long.documents[0].startswith(each["text"])]
    assert [*map(len, sent)] == [3000, 2000, 1333]


def test_each_document_of_a_long_record_keeps_its_opening():
    record = Record(("a" * 500, "<p>Short.</p>", "b" * 500), title="Rain")
    assert text_for(record, 116) == (f"Rain\n\n{'a' * 51}\n\nShort.\n\n{'b' * 49}", True)


@pytest.mark.parametrize(
    ("reply", "message", "most"),
    [
        (error(401, f"Wrong key {PASSWORD}"), r"Wrong key \*\*\*.*GISTMILL_TEACHER_KEY", 4),
        (error(429, "Slow down", {"Retry-After": "3600"}), "lower --concurrency", 4),
        (error(307, headers={"Location": "/elsewhere"}), "redirects", 4),
        (error(400, "No such role"), "5 requests failed.*No such role", 8),
        (completion(""), r"dropped \(empty: 20\)", 23),
    ],
)
def test_a_teacher_that_cannot_work_is_soon_given_up(ask, monkeypatch, reply, message, most):
    monkeypatch.setenv("GISTMILL_TEACHER_KEY", PASSWORD)
    with mock_teacher(lambda _: reply) as (url, heard), pytest.raises(GistmillError, match=message):
        ask(url, bare(stories(40)))
    assert len(heard) <= most


def test_a_teacher_that_is_down_is_named(ask):
    with pytest.raises(GistmillError, match="can't be reached"):
        ask(f"http://127.0.0.1:{free_port()}/v1", bare(stories(2)), retries=0)


@pytest.mark.parametrize(
    ("url", "options", "message"),
    [
        ("localhost:8080", {}, "must be a URL"),
        (f"http://me:{PASSWORD}@127.0.0.1/v1", {}, "no password"),
        ("http://127.0.0.1/v1/chat/completions", {}, "base URL"),
        ("http://127.0.0.1/v1", {"limit": 0}, "--limit must be 1"),
        ("http://127.0.0.1/v1", {"text_column": "story"}, "no column holds the text"),
    ],
)
def test_a_bad_request_writes_nothing(ask, tmp_path, url, options, message):
    with pytest.raises(GistmillError, match=message):
        ask(url, bare(stories(2)), **options)
    assert [path.name for path in tmp_path.iterdir()] == ["news.jsonl"]


def test_ctrl_c_keeps_the_answers_that_were_on_their_way(ask, tmp_path):
    records, released = bare(stories(10)), Event()
    write_jsonl(tmp_path / "news.jsonl", records)
    with mock_teacher(lambda text: released.wait(120) and key_sentence(text)) as (url, heard):
        arguments = "label", "news.jsonl", "--teacher", url, "--teacher-model", "big-model"
        with started(*arguments, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
            eventually(lambda: len(heard) == 4)
            process.send_signal(signal.SIGINT)
            assert any("Waiting for 4 open requests" in line for line in process.stderr)
            released.set()
            assert "4 labels are kept" in process.stderr.read()
        assert ask(url, records)["added"] == 6
    assert len(heard) == 10


@pytest.mark.parametrize(
    "before",
    [
        "<think>\nHm: a ferry.\n</think>\n",
        "## Summary\n\n",
        "**Summary:** ",
        "**Summary**\n",
        "Here is a summary of the article.\n\n",
        "Here's a two-sentence summary of the text:\n\n- ",
        "Tóm tắt: ",
        "以下是这篇文章的摘要：",
    ],
)
def test_what_comes_before_a_summary_is_taken_off(before):
    summary = "Summary trials resume, a judge said: on Monday."
    assert summary_in(Reply(before + summary, True)) == summary_in(Reply(summary, True)) == summary


def test_a_small_topic_is_among_the_first_candidates(tmp_path):
    records = [replace(r, topic="sport" if n < 6 else "news") for n, r in enumerate(stories(200))]
    corpus = write_jsonl(tmp_path / "news.jsonl", [*bare(records), {"text": "One line only."}])
    found = find_candidates(read_corpus(corpus), [])
    assert len(found) == 200
    assert "sport" in {candidate.record.topic for candidate in found[:30]}


@pytest.mark.slow
def test_a_real_server_with_a_tiny_chat_model(ask, tmp_path):
    """So small a model may ramble, and then the next text is tried."""
    records = bare(read_records(SAMPLE / "train.jsonl"))
    english = [record for record in records if record.documents[0].isascii()][:8]
    with real_teacher() as url:
        result = ask(url, english, teacher_model=CHAT_MODEL, sentences=1, limit=1)
    assert (result["added"], result["failed"]) == (1, 0)
    assert min(result["tokens"].values()) > 5
    [stored] = LabelStore(Workspace(tmp_path), "news").read()
    assert stored.provenance.author == CHAT_MODEL
