"""Gets one record's label from the teacher, and stores the outcome at once."""

from dataclasses import dataclass

from gistmill.hashing import digest
from gistmill.source import Source
from gistmill_flows.data.labels.store import new_label
from gistmill_flows.labelling.candidates import Candidate
from gistmill_flows.labelling.teacher.answers import fault_of, summary_in
from gistmill_flows.labelling.teacher.client import NoAnswer, Reply, Teacher, TooLong
from gistmill_flows.labelling.teacher.prompt import instructions_for, text_for
from gistmill_flows.labelling.teacher.request import LabelRequest

_SHORTEST = 400  # characters; a teacher that refuses this little has some other trouble


@dataclass(frozen=True)
class Outcome:
    """With neither `dropped` nor `failure`, a label was stored."""

    dropped: str | None = None  # why the answer was no label
    failure: str | None = None  # why there was no answer
    shortened: bool = False


class Labeller:
    def __init__(self, request: LabelRequest, teacher: Teacher) -> None:
        self._request, self._teacher = request, teacher
        self._length, arguments = request.corpus.dataset.length, request.arguments
        self._min_overlap = request.workspace.settings().checks.min_overlap
        asked = arguments.teacher, arguments.teacher_model, arguments.instructions, self._length
        setup = digest(*asked, arguments.max_input, self._min_overlap)
        # An empty file for each record whose answer was dropped. Another setup asks again.
        self._dropped = request.corpus.work_folder / "dropped" / setup

    def was_dropped(self, candidate: Candidate) -> bool:
        return (self._dropped / candidate.key).exists()

    def ask(self, candidate: Candidate) -> Outcome:
        source = Source(candidate.record)
        try:
            reply, shortened = self._reply_to(source)
        except (NoAnswer, TooLong) as error:
            return Outcome(failure=str(error))
        if fault := fault_of(reply, source, self._min_overlap):
            self._dropped.mkdir(parents=True, exist_ok=True)
            (self._dropped / candidate.key).touch()
            return Outcome(dropped=fault)
        label = new_label(candidate.record, summary_in(reply), "teacher", self._request.author)
        self._request.corpus.labels.add([label])
        return Outcome(shortened=shortened)

    def _reply_to(self, source: Source) -> tuple[Reply, bool]:
        """Sends a third less each time that the text is too long. Says if it was shortened."""
        arguments = self._request.arguments
        instructions = instructions_for(source, self._length, arguments.instructions)
        room = arguments.max_input
        while True:
            text, shortened = text_for(source.record, room)
            try:
                return self._teacher.ask(instructions, text), shortened
            except TooLong:
                if len(text) <= _SHORTEST:
                    raise
                room = max(len(text) * 2 // 3, _SHORTEST)
