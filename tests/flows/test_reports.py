from dataclasses import replace
from html.parser import HTMLParser

from commands import report, run
from gistmill import Summarizer
from gistmill_flows import champions, retrain
from gistmill_flows.reports.pages import comparison_page
from gistmill_flows.workspace import Workspace
from gistmill_registry.judging.gate import judge
from gistmill_registry.judging.rules import Rules
from gistmill_registry.versions.loading import LoadedModel
from gistmill_registry.versions.models import Models
from gistmill_registry.versions.tags import list_versions
from stories import stories

HOSTILE = '"><script src="//example.invalid/a.js"></script>'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value[:5] for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_a_retrain_logs_its_report_card_and_plots(sample):
    store = Workspace(sample).ensure_store()
    version = Models(store).version("sample", 1)
    assert all(part in version.description for part in ("lead on validation", "ms a record"))
    assert store.client.list_artifacts(version.run_id, "optuna")[0].path == "optuna/history.png"
    parent = store.client.get_parent_run(version.run_id).info.run_id
    assert "report.html" in [file.path for file in store.client.list_artifacts(parent)]
    page = Page((sample / ".gistmill" / "reports" / "sample-1.html").read_text())
    assert page.links == ["data:"]
    assert page.tags.count("article") == 6 <= page.tags.count("mark")
    assert version.tags["verdict"] in page.text


def test_users_text_stays_text():
    def spoil(record):
        texts = {"id": HOSTILE, "query": HOSTILE, "references": (HOSTILE,)}
        return replace(record, documents=(f"{HOSTILE} {record.documents[0]}",), **texts)

    model = LoadedModel("lead", Summarizer.untrained("lead"), frozenset())
    verdict = judge(model, model, [spoil(record) for record in stories(4)], Rules())
    summary = run(
        "summarize", "--html", "--query", HOSTILE, stdin=f"Rain.\r\n{HOSTILE} fell."
    ).stdout
    for page in map(
        Page, (comparison_page(verdict.rival, verdict.challenger, verdict.reason), summary)
    ):
        assert ("script" in page.tags, page.links) == (False, [])
        assert HOSTILE in page.text
        assert "\ufffd" not in page.text


def test_compare_scores_each_version_as_the_gate_did(workspace, tmp_path):
    retrain(methods=["lead"], trials=1, promote=False, workspace=workspace)
    page = tmp_path / "a.html"
    result = report("compare", "sample", "champion", 2, "--out", page, cwd=workspace)
    first, second = result["scores"]
    assert (first["model"], second["model"]) == ("sample/1", "sample/2")
    assert first["objective"] != second["objective"]
    challenger = list_versions(Workspace(workspace).ensure_store(), "sample")[1]
    assert second["objective"] == challenger.test["objective"]
    scores = f"scored {second['objective']:.2f} against {first['objective']:.2f} for sample/1"
    assert result["reason"].startswith(f"sample/2 (lead) {scores}")
    assert result["reason"] in Page(page.read_text()).text
    same = champions.compare("sample", 1, "champion", workspace=workspace)["scores"]
    assert same[0]["objective"] == same[1]["objective"] == first["objective"]
