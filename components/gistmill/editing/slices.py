"""A picked part of a sentence, and the one way in which such parts become a summary's text."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gistmill.text.lines import BREAKS
from gistmill.text.splitting import Sentence
from gistmill.text.stops import is_ended

ELLIPSIS = "…"
_WRAP = re.compile(rf"(?<!\s)\s*[{BREAKS}]\s*")
_LOWER_CASE_WORD = re.compile(r"[\"“'‘]?(\w)(?!\w*[A-Z])")  # unlike "iPhone"


class Slice(NamedTuple):
    """`text[start:end]` of one sentence. By default it is the whole."""

    sentence: int  # its index in the source
    start: int = 0
    end: int | None = None
    ending: str = ""  # a stop after a trim, or an ellipsis after a cut
    is_cut: bool = False  # whether it stops in the middle of a clause


def render(sentences: Sequence[Sentence], slices: Sequence[Slice]) -> Iterator[str]:
    """The summary's text in pieces: one for each slice, with the space that follows it."""
    speaker = ""
    for number, (sentence, part) in enumerate(zip(sentences, slices, strict=True), 1):
        text = piece(sentence, part, speaker)
        yield text + space_after(text, sentence) if number < len(slices) else text
        speaker = sentence.speaker


def piece(sentence: Sentence, part: Slice, last_speaker: str = "") -> str:
    """One slice as it is printed: on one line, with a capital, its ending and a new speaker."""
    text = sentence.text[part.start : part.end]
    if not sentence.language.spaced and not text.isprintable():
        text = _WRAP.sub(_unspaced_wrap, text)
    text = " ".join(text.split())
    if part.start and (word := _LOWER_CASE_WORD.match(text)):
        text = text[: word.start(1)] + word[1].upper() + text[word.end(1) :]
    # A cut has no room to spare for the speaker.
    is_new = sentence.speaker != last_speaker and not part.is_cut
    if is_new and not text.startswith(sentence.speaker.rstrip()):
        text = sentence.speaker + text
    return text + part.ending


def space_after(text: str, sentence: Sentence) -> str:
    """A heading or list item keeps a line of its own."""
    if not is_ended(text):
        return "\n"
    return " " if sentence.language.spaced else ""


def _unspaced_wrap(match: re.Match[str]) -> str:
    """What replaces a line break in unspaced text: nothing, except between two Latin words."""
    around = match.string[max(match.start() - 1, 0)] + match.string[match.end() : match.end() + 1]
    return " " if around.isascii() else ""
