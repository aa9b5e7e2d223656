"""The first stage: reads a corpus, and gives each record a split and the facts that checks need."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from gistmill.corpus import Entry, read_corpus
from gistmill.corpus.folders import fingerprint, stat_hash
from gistmill.corpus.reader import files_by_split
from gistmill.errors import GistmillError
from gistmill.hashing import digest
from gistmill.source import Source
from gistmill.text.languages import detect_language
from gistmill.text.markup import plain_text
from gistmill.text.words import has_words, tokenize
from gistmill_flows.data.entries import IngestedEntry
from gistmill_flows.data.ingest_report import IngestReport
from gistmill_flows.runtime.errors import TransientError
from gistmill_flows.workspace.files import replacing
from gistmill_flows.workspace.settings import Dataset, Split


def ingest(corpus: Path, dataset: Dataset, shares: Split, out: Path) -> IngestReport:
    """Writes an `IngestedEntry` for each row of the corpus to `out`."""
    before, files = stat_hash(corpus), defaultdict(list)
    for path, split in files_by_split(corpus).items():
        files[split or "unsplit"].append(
            str(path.relative_to(corpus)) if corpus.is_dir() else path.name
        )
    report, options = IngestReport(fingerprint(corpus), dict(files)), dataset.read_options
    with replacing(out) as draft, draft.open("w", encoding="utf-8") as file:
        try:
            entries = report.noting_columns(read_corpus(corpus, options), options)
            for entry in _ingest_all(entries, set(files), shares):
                file.write(json.dumps(entry.to_json(), ensure_ascii=False) + "\n")
        finally:  # a file that is half written may also fail to be read
            if stat_hash(corpus) != before:
                raise TransientError(f"{corpus} changed while it was being read")
    return report


def _ingest_all(
    entries: Iterable[Entry], splits_with_files: set[str], shares: Split
) -> Iterator[IngestedEntry]:
    """A text that a split's file has stays in that split when an unsplit file corrects it."""
    split_of_text: dict[str, str | None] = {}
    for entry in entries:
        ingested = _ingest_one(entry, splits_with_files, shares)
        if (key := ingested.text_key) and entry.split:
            split_of_text[key] = ingested.split
        elif key in split_of_text:
            ingested = replace(ingested, split=split_of_text[key])
        yield ingested


def _ingest_one(entry: Entry, splits_with_files: set[str], shares: Split) -> IngestedEntry:
    if (record := entry.record) is None:
        return IngestedEntry(entry.id, entry.origin, entry.error)
    texts = [*map(plain_text, record.documents)]
    if not any(map(has_words, texts)):
        return IngestedEntry(entry.id, entry.origin, entry.error, text_tokens=0)
    detected, key = detect_language(texts), record.text_key
    record = replace(record, language=record.language or detected)
    try:
        source = Source(record)  # what can't be split into sentences is of no use to any method
    except GistmillError as error:
        return IngestedEntry(entry.id, entry.origin, f"{entry.origin}: {error}")
    tokens = [token for sentence in source.sentences for token in sentence.tokens]
    references = [tokenize(reference) for reference in record.references]
    return IngestedEntry(
        id=entry.id,
        origin=entry.origin,
        error=entry.error,
        split=_choose_split(key, entry.split, splits_with_files, shares),
        text_key=key,
        query=" ".join(tokenize(record.query or "")),
        language=record.language,
        detected=detected,
        text_tokens=len(tokens),
        references=len(references),
        reference_tokens=min(map(len, references), default=0),
        overlap=_overlap(source, tokens, references),
        reference_key=digest(record.references),
        record=record.to_json(),
    )


def _choose_split(
    text_key: str, split_of_file: str | None, splits_with_files: set[str], shares: Split
) -> str:
    """A file's name decides. Otherwise the text's hash does, so a record never changes splits.

    A split that no file is named for is taken from `train`.
    """
    if split_of_file in ("validation", "test"):
        return split_of_file
    point = int(text_key, 16) / 16 ** len(text_key)  # from 0 to 1
    drawn = "test" if point < shares.test else "validation" if point > 1 - shares.validation else ""
    return drawn if drawn and drawn not in splits_with_files else "train"


def _overlap(source: Source, tokens: list[str], references: list[list[str]]) -> float:
    in_text = set(source.language.terms(tokens))
    terms = [source.language.terms(reference) for reference in references]
    shares = [sum(term in in_text for term in each) / len(each) for each in terms if each]
    return max(shares, default=1.0)
