"""Copies among the examples that reports and comparisons quote."""

import html
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from gistmill.hashing import digest
from gistmill_flows.forgetting.artifacts import Artifact, runs_of
from gistmill_flows.forgetting.copies import Copy, Erasure
from gistmill_flows.reports.pages import REPORT_FILE
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.files import write_text
from gistmill_registry.store.connection import Store

# As reports/templates/parts.html writes one. Its values are escaped, so none holds a tag.
# Release 0.1.0 wrote no attributes.
_EXAMPLE = re.compile(
    r'<article(?: data-id="(?P<id>[^"]*)" data-text-key="(?P<key>\w+)")?>\s*'
    r"<h3>(?P<heading>[^<]*)</h3>.*?</article>",
    re.DOTALL,
)
_REMOVED = '<p class="quiet">This example was forgotten.</p>'


class Page(NamedTuple):
    place: str
    text: str
    write: Callable[[str], None]


def read_pages(workspace: Workspace, name: str, stores: list[Store]) -> Iterator[Page]:
    for path in sorted(workspace.reports.glob("*.html")):
        if re.fullmatch(rf"{re.escape(name)}-\d+(?:-and-\d+)?", path.stem):
            yield Page(f"the report {path}", path.read_text("utf-8"), partial(write_text, path))
    for store in stores:
        for run in runs_of(store, name, "retrain"):
            file = Artifact(store, f"{run.info.artifact_uri}/{REPORT_FILE}")
            yield Page(f"the report of MLflow's run {run.info.run_id}", file.read(), file.write)


def quoted_keys(pages: list[Page], record_id: str) -> set[str]:
    """The `text_key` of each example with this id. A report may outlive its dataset version."""
    examples = (example for page in pages for example in _EXAMPLE.finditer(page.text))
    return {e["key"] for e in examples if e["key"] and html.unescape(e["id"]) == record_id}


def report_copies(erasure: Erasure, pages: list[Page]) -> Iterator[Copy]:
    headings = {heading for tombstone in erasure.tombstones for heading in tombstone.headings}
    ids = {record.id for record in erasure.records} | erasure.forgotten.ids

    def unless_forgotten(example: re.Match[str]) -> str:
        if example["key"]:  # by its id too, as it may be of a wording that nothing else has kept
            is_one = example["key"] in erasure.text_keys or html.unescape(example["id"]) in ids
            return _REMOVED if is_one else example[0]
        return (
            _REMOVED if heading_hash(html.unescape(example["heading"])) in headings else example[0]
        )

    for page in pages:
        if (text := _EXAMPLE.sub(unless_forgotten, page.text)) != page.text:
            yield Copy(page.place, partial(page.write, text))


def heading_hash(heading: str) -> str:
    return digest(heading.split())
