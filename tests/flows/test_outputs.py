"""What a command writes harms nothing, and is no more public than what it read."""

import shutil

import pytest

from commands import refusal, report
from gistmill import GistmillError, Summarizer
from gistmill.saving import save
from gistmill_flows import champions, score
from gistmill_flows.data.outputs import check_replaceable
from gistmill_flows.models.export import export_model
from gistmill_flows.scoring.draft import Draft
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.params_file import remember
from gistmill_flows.workspace.settings import Dataset
from stories import stories, write_jsonl

pytestmark = pytest.mark.usefixtures("prefect")


def mode(path):
    return path.stat().st_mode & 0o777


def test_no_output_lands_on_a_corpus_a_model_or_the_state(workspace, tmp_path):
    batch = write_jsonl(tmp_path / "in.jsonl", stories(3))
    linked = write_jsonl(tmp_path / "archive" / "old.jsonl", stories(3))
    train = write_jsonl(tmp_path / "desk" / "train.jsonl", stories(3))
    (tmp_path / "desk" / "archive").symlink_to(linked.parent)
    (tmp_path / "alias.jsonl").symlink_to(train)
    remember(workspace / "params.yaml", "desk", Dataset(corpus=str(train.parent)))
    save(Summarizer.untrained("fuzzy"), model := tmp_path / "model")
    for out, cause in {
        train: "the corpus of desk",
        train.with_name("new.jsonl"): "the corpus of desk",
        linked.with_name("new.jsonl"): "the corpus of desk",
        tmp_path / "alias.jsonl": "the corpus of desk",
        model / "topics.json": "exported model",
        workspace / ".gistmill" / "data" / "sample" / "validation.json": "a workspace's",
        shutil.copy(train, tmp_path / "unknown.jsonl"): "something other",
        write_jsonl(tmp_path / "desk.jsonl", [{"Story": "Rain fell. " * 100}]): "something other",
    }.items():
        with pytest.raises(GistmillError, match=cause):
            score(batch, out, model=str(model), workspace=workspace)
    with pytest.raises(GistmillError, match="the corpus of desk"):
        champions.compare("sample", 1, 1, out=train.with_name("a.html"), workspace=workspace)
    with pytest.raises(GistmillError, match="the corpus of desk"):
        export_model(Summarizer.untrained(), train.with_name("model"), Workspace(workspace), {})
    [dataset] = report("datasets", cwd=workspace)
    copy = "datasets", "sample", dataset["version"], "--out"
    assert "the corpus of desk" in refusal(*copy, train.with_name("copy"), cwd=workspace)
    assert sorted(path.name for path in train.parent.iterdir()) == ["archive", "train.jsonl"]
    report(*copy, tmp_path / "copy", cwd=workspace)
    assert mode(tmp_path / "copy") == 0o700


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_drafts_are_private_and_an_output_is_as_private_as_its_input(tmp_path, monkeypatch, name):
    batch, out = write_jsonl(tmp_path / "in.jsonl", stories(9)), tmp_path / name
    usual, drafts, add = mode(batch), [], Draft.add
    monkeypatch.setattr(Draft, "add", lambda d, *rows: (drafts.append(mode(d.path)), add(d, *rows)))
    score(batch, out, method="lead")
    assert mode(out) == usual
    out.chmod(0o640)
    score(batch, out, method="lead")
    assert mode(out) == 0o640
    out.unlink()
    batch.chmod(0o600)
    score(batch, out, method="lead")
    assert [mode(out), *drafts] == [0o600] * 4


@pytest.mark.parametrize("command", ["datasets", "models"])
def test_an_older_workspace_is_made_private(workspace, command):
    parts = [workspace / name for name in (".gistmill", ".dvc", "mlflow.db")]
    for path in parts:
        path.chmod(0o755)
    Workspace.open(workspace)
    assert {mode(path) for path in parts} == {0o755}, "looking changes nothing"
    report(command, cwd=workspace)
    assert {mode(path) for path in parts} == {0o700}


@pytest.mark.parametrize("column", ["sentences", "error"])
def test_a_corpus_with_a_column_of_an_output_is_no_output(tmp_path, column):
    (table := tmp_path / "news.csv").write_text(f"id,text,summary,{column}\n1,It rained.,Rain.,1\n")
    with pytest.raises(GistmillError, match="other than the rows of `score`"):
        check_replaceable(table)
