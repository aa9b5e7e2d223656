"""The first stage: reads a corpus, and gives each record a split and the facts that checks need."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from gistmill.corpus import Entry, read_corpus
from gistmill.corpus.reader import named_splits
from gistmill.limits import MAX_CHARACTERS
from gistmill.record import Record
from gistmill.text.languages import detect_language, get_language
from gistmill.text.words import tokenize
from gistmill_flows.files import replacing
from gistmill_flows.settings import Dataset, Split


def ingest(corpus: Path, dataset: Dataset, shares: Split, out: Path) -> None:
    named = named_splits(corpus)
    with replacing(out) as draft, draft.open("w", encoding="utf-8") as file:
        for entry in read_corpus(corpus, dataset.read_options):
            file.write(json.dumps(_row(entry, named, shares), ensure_ascii=False) + "\n")


def _row(entry: Entry, named: set[str], shares: Split) -> dict[str, Any]:
    row = {"id": entry.id, "origin": entry.origin, "error": entry.error}
    if (record := entry.record) is None:
        return row
    if sum(map(len, record.documents)) > MAX_CHARACTERS:
        return row | {"error": f"{entry.origin}: over {MAX_CHARACTERS:,} characters."}
    detected, key = detect_language(record.documents), record.text_key
    record = replace(record, language=record.language or detected)
    return row | {
        "split": choose_split(key, entry.split, named, shares),
        "text_key": key,
        "query": " ".join(tokenize(record.query or "")),
        "language": record.language,
        "detected": detected,
        **_sizes(record),
        "record": record.to_json(),
    }


def choose_split(text_key: str, given: str | None, named: set[str], shares: Split) -> str:
    """A file's name decides. Otherwise the text's hash does, so a record never changes sides.

    A split that no file is named for is carved out of `train`.
    """
    if given in ("validation", "test"):
        return given
    point = int(text_key, 16) / 16 ** len(text_key)
    drawn = "test" if point < shares.test else "validation" if point > 1 - shares.validation else ""
    return drawn if drawn and drawn not in named else "train"


def _sizes(record: Record) -> dict[str, float]:
    """Lengths, and how much of the best-fitting reference the documents hold."""
    language = get_language(record.language or "")
    text = tokenize(" ".join(record.documents))
    references = [tokenize(reference) for reference in record.references]
    known = set(language.terms(text))
    terms = [language.terms(tokens) for tokens in references]
    shares = [sum(term in known for term in each) / len(each) for each in terms if each]
    return {
        "text_tokens": len(text),
        "references": len(references),
        "reference_tokens": min(map(len, references), default=0),
        "overlap": max(shares, default=1.0),
    }
