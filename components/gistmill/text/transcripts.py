"""What a transcript has besides speech: speakers' labels, and tags for noises."""

import re
from collections.abc import Iterator

from gistmill.text.edits import Edit

_NOISE = (
    r"\{(?:disfmarker|(?:non)?vocalsound)\}"
    r"|\[(?i:inaudible|unintelligible|crosstalk|laughter|laughs|applause)[ \d:]{0,10}\]"
)
_NOISES = re.compile(_NOISE)
# These others could be a template's fields, so they count only in a text that has a noise.
_TAGS = re.compile(rf"(?:{_NOISE}|\{{(?:comment|gap|pause)\}}) ?(?:, )?")

_LABEL = re.compile(r"^(\w[^\n:：,，。!?\"“]{0,39})(?:: |：)", re.MULTILINE)
_MIN_TURNS = 6


def noise_tag_edits(text: str) -> Iterator[Edit]:
    """Edits that take out tags such as {disfmarker} and [inaudible]."""
    if ("{" in text or "[" in text) and _NOISES.search(text):
        for tag in _TAGS.finditer(text):
            yield tag.start(), tag.end(), ""


def speaker_labels(text: str) -> dict[int, str]:
    """The label of each turn, such as "Chair: ", by its offset. Empty unless it is a transcript.

    In a transcript most paragraphs have a label, and the same few come back.
    """
    if text.count(":") + text.count("：") < _MIN_TURNS:
        return {}
    labels = {label.start(): label[0] for label in _LABEL.finditer(text)}
    paragraphs = sum(map(bool, map(str.strip, text.splitlines())))
    is_transcript = len(labels) >= max(_MIN_TURNS, paragraphs / 2, 2 * len({*labels.values()}))
    return labels if is_transcript else {}
