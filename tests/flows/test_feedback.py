"""`feedback`, and the loop from a corpus with no summaries to a new champion."""

import csv
import json
import os
from pathlib import Path

import pandas as pd
import pytest

from commands import run
from gistmill import GistmillError
from gistmill.record import Record
from gistmill_flows import feedback, forget, label, retrain, score
from gistmill_flows.data.named_corpus import NamedCorpus
from gistmill_flows.data.versions import current_dataset
from gistmill_flows.labelling.review.queue import build_queue
from gistmill_flows.labelling.review.service import ReviewService
from gistmill_flows.team.watch import watch
from gistmill_flows.workspace import Workspace
from gistmill_registry.versions.models import Models
from labelled import bare, named, summaries
from stories import stories, story, write_jsonl
from teachers import mock_teacher

ONE, TWO = (story(number).references[0] for number in (1, 2))
MEETING = "Chair: The port must {disfmarker} close.\nClerk: Barges will wait until May.\n" * 3
VIETNAMESE = "Cảng đã đóng cửa vì bão và các tàu phải chờ đến sáng thứ Hai."


@pytest.fixture
def give(prefect, tmp_path):
    named(tmp_path, bare(stories(8)))

    def give(name, content=None, **options):
        if content is not None:
            (tmp_path / name).write_text(content, "utf-8")
        return feedback("news", tmp_path / name, workspace=tmp_path, **options)

    return give


def test_summaries_come_by_id_or_with_their_text(give, tmp_path):
    table = f"\ufeffWeek 12\n\nID;Summary\r\nstory-1;'- {ONE}\r\nstory-3;\r\n"
    result = give("a.csv", table, author="desk")
    assert (result["added"], result["empty"]) == (1, 1)
    write_jsonl(tmp_path / "b.jsonl", [story(50), {"id": "story-2", "summary": TWO}])
    assert give("b.jsonl", fresh=True)["total"] == 3
    assert give("b.jsonl")["unchanged"] == 2
    pd.DataFrame({"id": ["story-60"], "summary": story(60).references}).to_excel(
        tmp_path / "c.xlsx"
    )
    give("c.xlsx", corpus=write_jsonl(tmp_path / "batch.jsonl", bare([story(60)])))
    expected = {r.id: r.references[0] for r in map(story, (2, 50, 60))}
    assert summaries(tmp_path) == expected | {"story-1": f"- {ONE}"}
    labels = NamedCorpus.resolve(Workspace(tmp_path), "news", None, {}).labels.read()
    assert [each.provenance.suggested for each in labels] == [True, False, False, True]
    assert (labels[0].provenance.author, labels[0].documents) == ("desk", story(1).documents)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"id,summary\nstory-1,{ONE}\n77,{TWO}\n", "line 3: no texts have the id '77'"),
        (f"summary\n{ONE}\n", "line 2: it has no id or text"),
        (f"id,blurb\nstory-1,{ONE}\n", "no column holds the summary"),
        (f"id,summary,Corrected\nstory-1,{TWO},{ONE}\n", "could each be the summary"),
        (f"id,summary\nstory-1,{ONE}\nstory-2,So, {TWO}\n", "line 3: more cells than columns"),
        (
            "id,summary\n" + "".join(f"story-{n},Rain fell.\n" for n in range(8)),
            "don't fit their texts",
        ),
        (
            "id,summary\n" + "".join(f"story-{n},{VIETNAMESE}\n" for n in range(8)),
            "line 2: it is not in its text's language",
        ),
    ],
)
def test_a_bad_file_stores_nothing(give, tmp_path, content, message):
    with pytest.raises(GistmillError, match=message):
        give("a.csv", content)
    assert not summaries(tmp_path)


@pytest.mark.slow
def test_from_no_summaries_to_a_champion_and_round_the_loop(prefect, tmp_path, monkeypatch):
    records, workspace = stories(200, key_at=3), Workspace(tmp_path)
    corpus = write_jsonl(tmp_path / "news.jsonl", bare(records))
    os.utime(corpus, (0, 0))  # or the watch would wait for it to stop changing
    with mock_teacher() as (url, _):
        label(corpus, teacher=url, teacher_model="big-model", limit=60, workspace=tmp_path)
    settings = workspace.params.read_text().replace("trials: 60", "trials: 2")
    workspace.params.write_text(settings.replace("methods: [", "methods: [lead]  # "))
    monkeypatch.setenv("GISTMILL_WORKSPACE", str(tmp_path))

    first = watch("news")
    assert (first["champion"], first["test"]["model_labelled"]) == (1, 20)
    assert "judged against a teacher" in first["reason"]
    card = Models(workspace.ensure_store()).version("news", 1).description
    assert "Judged against a teacher" in card
    assert "60 model-labelled by the teacher `big-model`" in card
    assert watch("news") is None

    # The page suggests nothing for what is held out, and marks what began as a suggestion.
    news = NamedCorpus.resolve(workspace, "news", None, {})
    queue, dataset = build_queue(news), current_dataset(workspace, "news")
    suggested = {item.record.id for item in queue.values() if item.suggestion}
    assert suggested >= {record.id for record in dataset.records("train")}
    assert suggested.isdisjoint(r.id for s in ("validation", "test") for r in dataset.records(s))
    service = ReviewService(news, queue)
    best = {record.id: record.references[0] for record in records}
    for expected in (True, True, False):
        article = service.open("desk")["article"]
        assert (
            bool(article["text"]) == any(s["suggested"] for s in article["sentences"]) == expected
        )
        service.save("desk", article["key"], best[article["id"]])
        assert news.labels.read()[-1].provenance.suggested == expected

    # An editor corrects the output of `score`, and another writes summaries of their own.
    score(write_jsonl(tmp_path / "day.jsonl", bare(stories(5, 3, 300))), tmp_path / "day.csv")
    rows = [*csv.DictReader((tmp_path / "day.csv").read_text("utf-8-sig").splitlines())]
    fixed = pd.DataFrame(rows).assign(
        summary=[f"Today {r.references[0]}" for r in stories(5, 3, 300)]
    )
    fixed.to_csv(tmp_path / "day.csv", index=False)
    done = run(
        "feedback", "news", "day.csv", "--corpus", "day.jsonl", "--author", "desk", cwd=tmp_path
    )
    assert "Added 5 corrections" in done.stdout
    feedback(
        "news", write_jsonl(tmp_path / "own.jsonl", stories(60, 3, 400)), fresh=True, author="<b>"
    )

    second = watch("news")
    assert second["dataset"] != first["dataset"]
    assert (second["test"]["model_labelled"], second["test"]["unproven"]) == (0, False)
    assert "Only references by people" in second["reason"]
    page = Path(second["report"]).read_text("utf-8")
    assert "60 by &lt;b&gt;" in page
    assert "by desk (corrections: 7)" in page
    assert retrain()["skipped"]
    assert corpus.stat().st_mtime == 0


@pytest.mark.parametrize("output", ["out.csv", "out.jsonl", "out.parquet"])
def test_unedited_and_forgotten_rows_of_score_are_no_labels(prefect, tmp_path, output):
    page = "<p>The <b>port</b> closed &amp; barges waited for days.</p>"
    others = [Record((text,), f"other-{n}") for n, text in enumerate((MEETING, page))]
    named(tmp_path, [*bare(stories(3)), *others])
    score(tmp_path / "news.jsonl", out := tmp_path / output, method="lead", workspace=tmp_path)
    assert feedback("news", out, workspace=tmp_path)["unedited"] == 5
    if output == "out.csv":
        table = pd.read_csv(out)
        table.loc[1:2, "summary"] = ONE, TWO
        table.to_csv(out, index=False)
        forget("news", ["story-2"], yes=True, workspace=tmp_path)
        feedback("news", out, workspace=tmp_path)
        assert summaries(tmp_path) == {"story-1": ONE}


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        (story(1).documents[0], "", "Update: "),
        (MEETING, "", "Update: "),
        (MEETING, "Chair", "Clerk"),
    ],
    ids=["article", "transcript", "another speaker"],
)
def test_an_edit_that_looks_like_a_speakers_label_counts(prefect, tmp_path, text, before, after):
    named(tmp_path, [Record((text,), "one")])
    score(tmp_path / "news.jsonl", out := tmp_path / "out.jsonl", method="lead", workspace=tmp_path)
    assert feedback("news", out, workspace=tmp_path)["unedited"] == 1
    row = json.loads(out.read_text())
    edited = row["summary"].replace(before, after, 1)
    feedback("news", write_jsonl(out, [row | {"summary": edited}]), workspace=tmp_path)
    assert summaries(tmp_path) == {"one": edited}
