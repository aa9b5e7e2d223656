from dataclasses import replace
from html.parser import HTMLParser

from commands import report, run
from gistmill import Summarizer
from gistmill_flows.reports.pages import comparison_page
from gistmill_flows.workspace import Workspace
from gistmill_registry.gate import Rules, judge
from gistmill_registry.models import Models
from gistmill_registry.packaging import Package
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
    store = Workspace(sample).store()
    version = Models(store).version("sample", 1)
    assert all(part in version.description for part in ("lead on validation", "ms a record"))
    assert store.client.list_artifacts(version.run_id, "optuna")[0].path == "optuna/history.png"
    retrain = store.client.get_parent_run(version.run_id).info.run_id
    assert "report.html" in [file.path for file in store.client.list_artifacts(retrain)]
    page = Page((sample / ".gistmill" / "reports" / "sample-1.html").read_text())
    assert page.links == ["data:"]
    assert page.tags.count("article") == 6 <= page.tags.count("mark")
    assert version.tags["verdict"] in page.text


def test_users_text_stays_text():
    def spoil(record):
        texts = {"id": HOSTILE, "query": HOSTILE, "references": (HOSTILE,)}
        return replace(record, documents=(f"{HOSTILE} {record.documents[0]}",), **texts)

    model = Package("lead", Summarizer.untrained("lead"), frozenset())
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


def test_compare(sample, tmp_path):
    result = report("compare", "sample", 1, "champion", "--out", tmp_path / "a.html", cwd=sample)
    assert result["scores"][0]["objective"] == result["scores"][1]["objective"]
    assert result["reason"] in Page((tmp_path / "a.html").read_text()).text
