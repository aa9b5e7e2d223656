"""Tells a user at once if there is nothing to train on, and how to get summaries."""

from pathlib import Path
from shlex import quote

from gistmill.corpus import ReadOptions, read_corpus
from gistmill.corpus.columns import match_columns, missing_column
from gistmill.corpus.documents import DOCUMENTS
from gistmill.corpus.files import extension
from gistmill.corpus.folders import corpus_files
from gistmill.corpus.formats import summary_file
from gistmill.errors import GistmillError
from gistmill_flows.data.dvc import DataRefused
from gistmill_flows.data.labels.store import LabelStore

NO_SUMMARIES = (
    "No record has a reference summary. Name their column with --summary-column, or get some "
    "with `gistmill label` or `gistmill review`."
)


def require_summaries(corpus: Path, options: ReadOptions, labels: LabelStore) -> None:
    """Refuses a corpus with no summaries, unless the name has labels."""
    if labels.files() or (columns := _columns_without_summaries(corpus, options)) is None:
        return
    cause = "no record has a reference summary."
    if columns and "references" not in match_columns(columns, options):
        cause = str(missing_column("references", columns))
    workspace, name, path = labels.workspace, labels.name, quote(str(corpus))
    for other, dataset in workspace.settings().datasets.items():
        if workspace.root / dataset.corpus == corpus and LabelStore(workspace, other).files():
            raise DataRefused(f"{corpus}: {cause} To use the labels of {other}: --name {other}")
    raise DataRefused(
        f"{corpus}: {cause}\n"
        "If you have no summaries, get about 100 from a language model or from an editor:\n"
        f"  gistmill label {path} --name {name} --teacher URL --teacher-model MODEL\n"
        f"  gistmill review {name} {path}"
    )


def _columns_without_summaries(corpus: Path, options: ReadOptions) -> tuple[str, ...] | None:
    """None if it has a summary, or a fault that validation will name."""
    files = corpus_files(corpus)
    documents = [file for file in files if extension(file) in DOCUMENTS]  # these are slow to read
    if any(summary_file(document).is_file() for document in documents):
        return None
    columns: tuple[str, ...] | None = () if documents else None
    try:
        for table in (file for file in files if extension(file) not in DOCUMENTS):
            for entry in read_corpus(table, options):
                if entry.record and entry.record.references:
                    return None
                columns = (columns or entry.columns) if entry.record else columns
    except GistmillError:
        return None
    return columns
