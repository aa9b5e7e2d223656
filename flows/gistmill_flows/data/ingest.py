"""The first stage: reads a corpus, and gives each record a split and the facts that checks need."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from gistmill.corpus import Entry, read_corpus
from gistmill.corpus.folders import stamp
from gistmill.corpus.reader import files_by_split
from gistmill.errors import GistmillError
from gistmill.hashing import digest
from gistmill.source import Source
from gistmill.text.languages import detect_language
from gistmill.text.markup import plain_text
from gistmill.text.words import has_words, tokenize
from gistmill_flows.data.reading import Reading, reading_key
from gistmill_flows.faults import Outage
from gistmill_flows.files import replacing
from gistmill_flows.settings import Dataset, Split


def ingest(corpus: Path, dataset: Dataset, shares: Split, out: Path) -> Reading:
    before, files = stamp(corpus), defaultdict(list)
    for path, split in files_by_split(corpus).items():
        files[split or "unsplit"].append(
            str(path.relative_to(corpus)) if corpus.is_dir() else path.name
        )
    reading, options = Reading(reading_key(corpus), dict(files)), dataset.read_options
    with replacing(out) as draft, draft.open("w", encoding="utf-8") as file:
        try:
            entries = reading.noting_columns(read_corpus(corpus, options), options)
            for row in _rows(entries, set(files), shares):
                file.write(json.dumps(row, ensure_ascii=False) + "\n")
        finally:  # a file that is half written may also fail to be read
            if stamp(corpus) != before:
                raise Outage(f"{corpus} changed while it was being read")
    return reading


def _rows(entries: Iterable[Entry], named: set[str], shares: Split) -> Iterator[dict[str, Any]]:
    """A text that a split's file has stays in that split when an unsplit file corrects it."""
    split_of_text: dict[str, str] = {}
    for entry in entries:
        row = _row(entry, named, shares)
        if (key := row.get("text_key")) and entry.split:
            split_of_text[key] = row["split"]
        elif key in split_of_text:
            row["split"] = split_of_text[key]
        yield row


def _row(entry: Entry, named: set[str], shares: Split) -> dict[str, Any]:
    row = {"id": entry.id, "origin": entry.origin, "error": entry.error}
    if (record := entry.record) is None:
        return row
    texts = [*map(plain_text, record.documents)]
    if not any(map(has_words, texts)):
        return row | {"text_tokens": 0}
    detected, key = detect_language(texts), record.text_key
    record = replace(record, language=record.language or detected)
    try:
        source = Source(record)  # as every method will
    except GistmillError as error:
        return row | {"error": f"{entry.origin}: {error}"}
    return row | {
        "split": choose_split(key, entry.split, named, shares),
        "text_key": key,
        "query": " ".join(tokenize(record.query or "")),
        "language": record.language,
        "detected": detected,
        **_sizes(source),
        "reference_key": digest(record.references),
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


def _sizes(source: Source) -> dict[str, float]:
    """Lengths, and how much of the best-fitting reference the documents hold."""
    language = source.language
    text = [token for sentence in source.sentences for token in sentence.tokens]
    references = [tokenize(reference) for reference in source.record.references]
    known = set(language.terms(text))
    terms = [language.terms(tokens) for tokens in references]
    shares = [sum(term in known for term in each) / len(each) for each in terms if each]
    return {
        "text_tokens": len(text),
        "references": len(references),
        "reference_tokens": min(map(len, references), default=0),
        "overlap": max(shares, default=1.0),
    }
