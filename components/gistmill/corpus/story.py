"""Reads several files as one thing to summarize."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from gistmill.corpus.fields import content_id
from gistmill.corpus.files import extension, read_text
from gistmill.corpus.formats import READERS
from gistmill.corpus.options import ReadOptions
from gistmill.corpus.reader import read_corpus
from gistmill.record import Record
from gistmill.text.languages import language_code


def read_story(paths: Sequence[Path], options: ReadOptions, query: str | None = None) -> Record:
    """One record with every document of the files. A lone record keeps its id, title and topic.

    Args:
        paths: Files or folders. "-" is standard input.
        options: How to read them.
        query: What the summary should answer. It replaces a record's own.
    """
    records = [record for path in paths for record in _records(path, options)]
    documents = tuple(text for record in records for text in record.documents)
    story = records[0] if len(records) == 1 else Record(documents)
    language = language_code(options.language) if options.language else story.language
    story = replace(story, language=language, query=query or story.query)
    return story if story.id else replace(story, id=content_id(story))


def _records(path: Path, options: ReadOptions) -> list[Record]:
    if extension(path) not in READERS and not path.is_dir():
        return [Record((read_text(path, options.encoding),))]
    return [entry.checked() for entry in read_corpus(path, options, references=False)]
