"""The `label` flow: candidates, a teacher's summaries of them, stored labels."""

import logging
from contextlib import closing
from dataclasses import asdict, dataclass
from typing import Any

from gistmill.corpus.fields import content_id
from gistmill.errors import GistmillError
from gistmill.record import Record
from gistmill_flows.data.labels.sharing import share_labels
from gistmill_flows.data.named_corpus import NamedCorpus
from gistmill_flows.data.remembered import is_same_corpus
from gistmill_flows.labelling.candidates import SAMPLE_SIZE, Candidate, find_candidates
from gistmill_flows.labelling.teacher.batch import OutcomeCounts, ask_until_enough
from gistmill_flows.labelling.teacher.client import Teacher
from gistmill_flows.labelling.teacher.labeller import Labeller
from gistmill_flows.labelling.teacher.request import LabelArguments, LabelRequest
from gistmill_flows.runtime.flows import name_run, workspace_flow
from gistmill_flows.runtime.webhook import reporting_failure

log = logging.getLogger("gistmill")


@dataclass(frozen=True)
class LabelResult:
    name: str
    added: int
    total: int  # the name's records that a teacher has labelled
    shortened: int  # of those added, how many are of a text's opening
    dropped: dict[str, int]  # answers, by what was wrong
    failed: int  # requests that got no answer
    tokens: dict[str, int]  # `prompt` and `completion`, as the server counted them

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@workspace_flow(LabelArguments, LabelRequest, creates_workspace=True)
def label(request: LabelRequest) -> LabelResult:
    """Callers pass the fields of `LabelArguments`, which says what each means, and get JSON."""
    workspace, corpus, counts = request.workspace, request.corpus, OutcomeCounts()
    name_run(corpus.name)
    workspace.create()
    with (
        reporting_failure(workspace, corpus.name),
        workspace.teacher_lock(corpus.name),
        closing(Teacher(request)) as teacher,
    ):
        share_labels(corpus.labels)
        labels = corpus.labels.read()
        before = len({content_id(each) for each in labels if each.is_model_labelled})
        wanted = max(request.arguments.limit - before, 0)
        candidates = _without_summary(corpus, labels, wanted)
        try:
            _ask(request, teacher, candidates, wanted, counts)
        finally:
            if corpus.labels.files() or not candidates:  # a wrong URL leaves no name behind
                _remember(corpus)
        share_labels(corpus.labels)
    return LabelResult(
        name=corpus.name,
        added=counts.added,
        total=before + counts.added,
        shortened=counts.shortened,
        dropped=dict(counts.dropped),
        failed=counts.failed,
        tokens=dict(teacher.tokens),
    )


def _without_summary(corpus: NamedCorpus, labels: list[Record], wanted: int) -> list[Candidate]:
    log.info("Reading %s", corpus.dataset.corpus)
    size = max(SAMPLE_SIZE, 3 * wanted) if wanted else 1
    found = find_candidates(corpus.entries(), labels, size)
    return [candidate for candidate in found if not candidate.record.references]


def _remember(corpus: NamedCorpus) -> None:
    earlier = corpus.workspace.settings().datasets.get(corpus.name)
    if earlier and not is_same_corpus(corpus.workspace, earlier, corpus.dataset.corpus):
        log.warning(
            "The corpus of %s is now this one, and no longer %s", corpus.name, earlier.corpus
        )
    corpus.remember()


def _ask(
    request: LabelRequest,
    teacher: Teacher,
    candidates: list[Candidate],
    wanted: int,
    counts: OutcomeCounts,
) -> None:
    labeller = Labeller(request, teacher)
    new = [candidate for candidate in candidates if not labeller.was_dropped(candidate)]
    if wanted and (passed := len(candidates) - len(new)):
        log.info("Passing over %d records whose answers from this teacher were dropped", passed)
    try:
        ask_until_enough(labeller.ask, new, wanted, request.arguments.concurrency, counts)
    except BaseException:
        kept = "This run's %d labels are kept, and the same command goes on. It used %d tokens."
        log.info(kept, counts.added, teacher.tokens.total())
        raise
    if (
        not counts.added
        and (failures := counts.describe_failures())
        and not request.corpus.labels.files()
    ):
        raise GistmillError(f"The teacher gives no summaries: {failures}.")
    if counts.failed:
        log.warning("%d requests failed, the last as %s", counts.failed, counts.last_failure)
