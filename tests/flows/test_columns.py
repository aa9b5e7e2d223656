"""Column names are given once, and then serve every file that has them."""

import pytest

from commands import report
from gistmill import GistmillError
from gistmill.corpus import ReadOptions
from gistmill_flows import score
from gistmill_flows.data.columns import with_known_columns
from gistmill_flows.data.labels.store import LabelStore
from gistmill_flows.data.missing_summaries import require_summaries
from gistmill_flows.training.arguments import RetrainArguments
from gistmill_flows.training.request import RetrainRequest
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.params_file import remember
from gistmill_flows.workspace.settings import Dataset
from stories import read_jsonl, write_jsonl

COLUMNS = {"text_column": "full story", "summary_column": "Blurb", "id_column": "No."}
DESK = Dataset(corpus="desk.csv", **COLUMNS)
TABLE = "Exported today\nNo.,Full Story,Blurb\n7,Rain fell.,Rain fell.\n"


@pytest.fixture
def desk(tmp_path):
    (place := Workspace(tmp_path / "desk")).create()
    remember(place.params, "desk", DESK)
    return place


def test_score_summarize_and_evaluate_know_the_models_columns(workspace):
    remember(workspace / "params.yaml", "sample", DESK)
    (table := workspace / "today.csv").write_text(TABLE)
    score(table, workspace / "out.jsonl", workspace=workspace)
    assert [(r["id"], r["summary"]) for r in read_jsonl(workspace / "out.jsonl")] == [
        ("7", "Rain fell.")
    ]
    assert report("evaluate", table, "out.jsonl", cwd=workspace)["rouge1"] == 100
    assert report("summarize", table, "--model", "sample@champion", cwd=workspace)["id"] == "7"


@pytest.mark.parametrize(
    ("header", "kept"),
    [
        ("No.,Full Story,Blurb", COLUMNS),
        ("id,Full Story,summary", {"text_column": "full story"}),
        ("No.,text,summary", {"id_column": "No."}),
        ("id,text,summary", {}),
    ],
)
def test_a_new_file_keeps_the_names_that_it_has(desk, tmp_path, header, kept):
    (table := tmp_path / "new.csv").write_text(f"{header}\n1,Rain fell. It stopped.,Rain fell.\n")
    assert with_known_columns(ReadOptions(), [table], desk) == ReadOptions(**kept)
    request = RetrainRequest.build(RetrainArguments(table, "desk", workspace=desk.root))
    assert request.dataset.read_options == ReadOptions(**kept)


def test_what_is_given_wins_and_another_models_columns_stay_out(desk, tmp_path):
    (table := tmp_path / "new.csv").write_text(TABLE)
    given = ReadOptions(text_column="Blurb", summary_column="Full Story")
    assert with_known_columns(given, [table], desk).text_column == "Blurb"
    remember(desk.params, "other", Dataset(corpus="other.csv"))
    for model, found in (("desk/2", COLUMNS), ("other", {}), (None, {})):
        assert with_known_columns(ReadOptions(), [table], desk, model) == ReadOptions(**found)


def test_one_late_summary_is_enough(tmp_path):
    rows, labels = [{"text": "Rain fell."}] * 50, LabelStore(Workspace(tmp_path), "news")
    with pytest.raises(GistmillError, match="no column holds the summary"):
        require_summaries(write_jsonl(tmp_path / "c.jsonl", rows), ReadOptions(), labels)
    rows.append({"text": "Rain fell.", "summary": "Rain."})
    require_summaries(write_jsonl(tmp_path / "c.jsonl", rows), ReadOptions(), labels)
