"""Joins wrapped lines, and mends the words that were broken between them."""

import re
from collections import Counter
from itertools import pairwise

from gistmill.corpus.documents.prose import separator

_LETTERS = "[A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ]{1,40}"
_WORD = re.compile(f"{_LETTERS}(?:-{_LETTERS}){{,8}}")
_HYPHENS = "-‐－⁃\u00ad"
_SHORTEST_PART = 3  # letters; a shorter one, such as "in", is as likely to be a syllable


class Joiner:
    """Tells "inspec-tion" from "long-term" by how the document spells its words elsewhere."""

    def __init__(self, paragraphs: list[list[str]]) -> None:
        pairs = [pair for lines in paragraphs for pair in pairwise(lines)]
        breaks = [found for pair in pairs if (found := _broken_word(*pair))]
        words = Counter(
            word for lines in paragraphs for word in _WORD.findall(" ".join(lines).lower())
        )
        words.subtract(part.lower() for parts in breaks for part in parts)
        self._counts = +words
        self._counts.update(part for word in +words if "-" in word for part in word.split("-"))
        # Word processors break only at hyphens that were typed; typesetters add their own.
        verdicts = Counter(self._is_compound(*parts) for parts in breaks)
        self._keeps_by_default = verdicts[True] > verdicts[False]

    def join(self, lines: list[str]) -> str:
        return "".join([self._before(*pair) for pair in pairwise(lines)]) + lines[-1]

    def _before(self, line: str, following: str) -> str:
        """The line as it stands before the next one."""
        if parts := _broken_word(line, following):
            verdict = self._is_compound(*parts)
            keeps = self._keeps_by_default if verdict is None else verdict
            return line[:-1] + ("-" if keeps else "")
        if line[-1] in _HYPHENS + "–—/" and line[-2:-1].isalnum():
            return line
        return line + separator(line, following)

    def _is_compound(self, before: str, after: str) -> bool | None:
        """Whether the hyphen belongs to the word. None if the document doesn't show."""
        head, tail = before.split("-")[-1].lower(), after.split("-")[0].lower()
        closed, hyphenated = self._counts[head + tail], self._counts[f"{head}-{tail}"]
        if closed or hyphenated:
            return hyphenated > closed
        if after[0].isupper() != before[-1].isupper():
            return True
        are_words = self._counts[head] and self._counts[tail]
        if are_words and (min(len(head), len(tail)) >= _SHORTEST_PART or "-" in before + after):
            return True
        return None


def _broken_word(line: str, following: str) -> tuple[str, str] | None:
    """The letters on each side of a hyphen at a line's end."""
    if line[-1] in _HYPHENS and _WORD.match(line[-2:]) and (after := _WORD.match(following)):
        return _WORD.findall(line)[-1], after[0]
    return None
