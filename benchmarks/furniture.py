"""Counts datelines, markup, dangling openings and cuts in `gist`'s summaries of news.

    python benchmarks/furniture.py CORPORA

It finds them by plain patterns of its own, not by the rules that are being measured.
"""

import argparse
import html
import re
from dataclasses import replace
from pathlib import Path

from papers_runs import table

from gistmill import Summarizer
from gistmill.corpus import read_records
from gistmill.length import Length
from gistmill.methods.base import Training
from gistmill.record import Record
from gistmill.source import Source

CEILINGS = {"cnn": 160, "vietnews": 160, "zh-news": 70}
DATELINE = re.compile(
    r"\(CNN|^[^a-z]{4,30}(?:--|—)|^[^.]{0,40}\) ?(?:--|- )|Ảnh ?:|原标题|[报网社]讯|日电(?!话)"
)
MARKUP = re.compile(r"</?[a-z]+[ >]|&(?:amp|quot|#x27);")
DANGLING = re.compile(
    r"(?:He|She|They|His|Her|Their|But|And|However|Meanwhile|Họ|Tuy nhiên|Sau đó|Theo đó|Ngoài ra)"
    r"\b|[他她它]|对此|此外|其中|但"
)


def as_html(record: Record) -> Record:
    paragraphs = (f"<p>{html.escape(line)}</p>" for line in record.documents[0].splitlines())
    return replace(record, documents=("\n".join(paragraphs),))


def counts(corpus: Path) -> list[int]:
    """On up to 500 test records, for a model trained on up to 1,000."""
    model, test = Summarizer.untrained("gist"), read_records(corpus / "test.jsonl.gz")[:500]
    model.method.fit(Training([*map(Source, read_records(corpus / "train.jsonl.gz")[:1000])]))
    plain, pages = model.summarize_records(test), model.summarize_records([*map(as_html, test)])
    short = model.summarize_records(test, Length("chars", CEILINGS[corpus.name]))
    return [
        len(test),
        sum(bool(DATELINE.search(summary)) for summary in plain),
        sum(bool(MARKUP.search(summary)) for summary in pages),
        sum(a != b for a, b in zip(plain, pages, strict=True)),
        sum(bool(DANGLING.match(summary)) for summary in plain),
        sum(summary.truncated for summary in short),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpora", type=Path, help="holds a folder for each corpus")
    folder = parser.parse_args().corpora
    columns = "Records", "Datelines", "Markup", "Differs as HTML", "Dangling openings", "Cut"
    line = table("Summaries with each defect", "Corpus", *columns)
    for name in CEILINGS:
        line(f"`{name}`", *counts(folder / name))


if __name__ == "__main__":
    main()
