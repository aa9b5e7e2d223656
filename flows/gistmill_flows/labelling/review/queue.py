"""The order in which editors get articles, and the champion's suggestions for them."""

import logging
from dataclasses import dataclass
from itertools import chain, zip_longest

from gistmill.corpus import SPLITS
from gistmill.corpus.reader import files_by_split
from gistmill.errors import GistmillError
from gistmill.record import Record
from gistmill.summarizer import Summarizer
from gistmill.summary import Summary
from gistmill_flows.data.named_corpus import NamedCorpus
from gistmill_flows.data.splitting import Story, drawn_split
from gistmill_flows.labelling.candidates import Candidate, find_candidates

log = logging.getLogger("gistmill")


@dataclass(frozen=True)
class QueuedArticle:
    record: Record
    suggestion: Summary | None = None


def build_queue(corpus: NamedCorpus) -> dict[str, QueuedArticle]:
    """The articles that no person has labelled, in order, by their `content_id`.

    Those with no summary in the corpus come first. Of those with a suggestion the flagged ones
    lead, and every third article has none, so that the gate gets references by people too.
    """
    by_people = [label for label in corpus.labels.read() if not label.is_model_labelled]
    candidates = find_candidates(corpus.entries(), by_people)
    suggestions = _suggestions(corpus, candidates)
    suggested = [each for each in candidates if each.key in suggestions]
    suggested.sort(key=lambda each: not suggestions[each.key].flags)
    blank = [each for each in candidates if each.key not in suggestions]
    turns = chain.from_iterable(zip_longest(suggested[::2], suggested[1::2], blank))
    ordered = sorted(filter(None, turns), key=lambda each: bool(each.record.references))
    return {each.key: QueuedArticle(each.record, suggestions.get(each.key)) for each in ordered}


def _suggestions(corpus: NamedCorpus, candidates: list[Candidate]) -> dict[str, Summary]:
    if not (champion := _champion(corpus)):
        return {}
    bound = _bound_for_train(corpus, candidates)
    log.info("Summarizing %d articles with %s", len(bound), champion.label)
    results = champion.summarize_records([each.record for each in bound], corpus.dataset.length)
    pairs = zip(bound, results, strict=True)
    return {each.key: result for each, result in pairs if isinstance(result, Summary)}


def _champion(corpus: NamedCorpus) -> Summarizer | None:
    if corpus.is_new and not corpus.workspace.has_team:
        return None  # and the page needn't wait for MLflow
    from gistmill_registry.versions.loading import load_version
    from gistmill_registry.versions.models import Models
    from gistmill_registry.versions.reference import CHAMPION

    store = corpus.workspace.ensure_store()
    if not Models(store).check_ours(corpus.name):
        return None
    number = Models(store).aliases(corpus.name).get(CHAMPION)
    try:
        return load_version(store, corpus.name, number).summarizer if number else None
    except GistmillError as error:
        log.warning("There will be no suggestions. %s", error)
        return None


def _bound_for_train(corpus: NamedCorpus, candidates: list[Candidate]) -> list[Candidate]:
    """By the latest dataset version, or else as `ingest` would draw them.

    A wrong guess does no harm: a label that began as a suggestion never leaves `train`.
    """
    from gistmill_flows.models.latest_data import check_out_latest_dataset

    workspace, settings = corpus.workspace, corpus.workspace.settings()
    latest = check_out_latest_dataset(workspace, workspace.ensure_store(), corpus.name)
    known = {
        key: split
        for split in SPLITS
        for record in (latest.stream(split) if latest else ())
        for key in (record.text_key, *record.copies)
    }
    own_corpus = workspace.root / settings.datasets.get(corpus.name, corpus.dataset).corpus
    with_files = (
        {*filter(None, files_by_split(own_corpus).values())} if own_corpus.exists() else set()
    )

    def split_of(candidate: Candidate) -> str:
        if (key := candidate.record.text_key) in known:
            return known[key]
        if corpus.dataset.split == "date":
            return "test"  # as new stories are
        return drawn_split(Story(key, None, candidate.file_split), settings.split, with_files)

    return [candidate for candidate in candidates if split_of(candidate) == "train"]
