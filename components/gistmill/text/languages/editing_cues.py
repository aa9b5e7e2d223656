"""The wording that tells what to keep out of a summary, and where a sentence may be trimmed."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple


class Cue:
    """Any of some patterns for `re`. They are compiled on first use, for a quick start."""

    def __init__(self, *patterns: str) -> None:
        self._patterns = patterns

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return _either(self._patterns)

    @cached_property
    def _anchored(self) -> re.Pattern[str]:
        return _either([pattern for pattern in self._patterns if pattern[0] == "^"])

    @cached_property
    def _unanchored(self) -> list[re.Pattern[str]]:
        return [re.compile(pattern) for pattern in self._patterns if pattern[0] != "^"]

    def is_in(self, text: str) -> bool:
        """Quicker than `regex.search`, which tries every pattern at every character."""
        return bool(self._anchored.match(text)) or any(p.search(text) for p in self._unanchored)


def _either(patterns: Sequence[str]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns) or r"\A(?!)")


def any_of(phrases: str) -> str:
    """A pattern for any of the phrases, which commas or line breaks separate."""
    parts = [part.strip() for part in re.split("[,\n]", phrases) if part.strip()]
    return f"(?:{'|'.join(sorted(parts, key=len, reverse=True))})"


_NEVER = Cue()


class FurnitureCues(NamedTuple):
    """What a publisher puts around a story. See ../furniture.py."""

    dateline: Cue = _NEVER  # matches before a story's first words: "PARIS (AFP) - "
    sign_off: Cue = _NEVER  # is found at the end of a sentence, and trimmed: "(Photo: AFP)"
    line: Cue = _NEVER  # matches from the start of a byline, a link or a figure's description
    credit: Cue = _NEVER  # matches a picture's credit, so the sentence before it is a caption
    phrases: tuple[str, ...] = ()  # mark such a line wherever they stand in it


class ContextCues(NamedTuple):
    """What a sentence needs in order to be understood. See ../../editing/readability.py.

    Each is searched for outside quotations.
    """

    connective: Cue = _NEVER  # matches an opening that can go: "However, "
    unexplained: Cue = _NEVER  # needs the sentence before it, even in a lead: "He left."
    needs_previous: Cue = _NEVER  # the same, but a lead may have it: "It was late."
    cannot_open: Cue = _NEVER  # needs some sentence before it: "also"
    bare_name: Cue = _NEVER  # the same, even in a lead: "Mr Reed"
    referent: Cue = _NEVER  # its group is a thing that was mentioned: "the (firm)"
    caption: Cue = _NEVER  # is found in a caption: "(left)"
    maybe_caption: Cue = _NEVER  # the same in a one-sentence paragraph, unless `not_caption` is too
    not_caption: Cue = _NEVER
    story_opening: Cue = _NEVER  # matches a story's first words. A short line above is a caption
    titles: frozenset[str] = frozenset()  # stand before a name, and are no part of it
    first_person: frozenset[str] = frozenset()  # tokens
    patent_phrases: tuple[str, ...] = ()  # hardly any other text has them


class ClauseCues(NamedTuple):
    """Where a sentence can lose a clause. See ../../editing/clauses.py."""

    leading: Cue = _NEVER  # matches an opening clause that can go, with its comma
    occasion: Cue = _NEVER  # one of those that only says when, or to whom, the news was told
    trailing: Cue = _NEVER  # is found at the start of a clause that can go, with all after it
    essential: Cue = _NEVER  # a negation, condition, contrast or source, which never goes
    negation: Cue = _NEVER  # with one, or a limit or duty, only a set-off clause can go
    statement: Cue = _NEVER  # is found in what can stand as a sentence: a verb
    unfinished: Cue = _NEVER  # is found in what can't
    resumes: Cue = _NEVER  # is found where the main clause goes on, after an aside
    needs_time: Cue = _NEVER  # leans on an opening date: "later that day"
