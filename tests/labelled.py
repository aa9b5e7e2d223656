"""Corpora with no summaries, and labels for them."""

from dataclasses import replace

from gistmill_flows.data.labels.store import LabelStore, new_label
from gistmill_flows.data.named_corpus import NamedCorpus
from gistmill_flows.workspace import Workspace
from stories import write_jsonl


def bare(records):
    return [replace(record, references=()) for record in records]


def named(folder, records, **options):
    """The name `news`, in a new workspace whose corpus has these records."""
    (workspace := Workspace(folder)).create()
    news = NamedCorpus.resolve(
        workspace, "news", write_jsonl(folder / "news.jsonl", records), options
    )
    news.remember()
    return news


def add_labels(folder, records, origin, summary=None, suggested=False, name="news"):
    """Each record's label is `summary`, or else its own reference."""
    author = "big-model" if origin == "teacher" else "desk"
    labels = (new_label(r, summary or r.references[0], origin, author, suggested) for r in records)
    LabelStore(Workspace(folder), name).add(labels)


def summaries(folder):
    """The latest label of each id."""
    labels = LabelStore(Workspace(folder), "news").read()
    return {label.id: label.references[0] for label in labels}
