"""Joins wrapped lines, and repairs the words that were broken between them."""

import re
from collections import Counter
from itertools import pairwise

from gistmill.corpus.documents.prose import separator
from gistmill.text.scripts import LATIN_LETTERS

_LETTERS = f"[{LATIN_LETTERS}]{{1,40}}"
_WORD = re.compile(f"{_LETTERS}(?:-{_LETTERS}){{,8}}")
_HYPHENS = "-‐－⁃\u00ad"
_LONG_PART = 6  # letters; few prefixes and suffixes have as many
_SHORTEST_PART = 3  # letters; a shorter one, such as "in", is as likely to be a syllable


class LineJoiner:
    """Tells "inspec-tion" from "long-term" by how the document spells its words elsewhere."""

    def __init__(self, paragraphs: list[list[str]]) -> None:
        pairs = [pair for lines in paragraphs for pair in pairwise(lines)]
        breaks = [found for pair in pairs if (found := _broken_word(*pair))]
        words = Counter(
            word for lines in paragraphs for word in _WORD.findall(" ".join(lines).lower())
        )
        words.subtract(part.lower() for parts in breaks for part in parts)
        whole_words = +words  # without those that occur only as half of a broken word
        self._counts = whole_words.copy()
        self._counts.update(part for word in whole_words if "-" in word for part in word.split("-"))
        # Word processors break only at hyphens that were typed; typesetters add their own.
        spellings = [self._spellings(*_parts(*word)) for word in breaks]
        votes = sum((hyphenated > 0) - (joined > 0) for hyphenated, joined in spellings)
        self._keeps_hyphens = votes > 0

    def join(self, lines: list[str]) -> str:
        return "".join([self._with_line_end(*pair) for pair in pairwise(lines)]) + lines[-1]

    def _with_line_end(self, line: str, following: str) -> str:
        """The line, ending with the hyphen, space or nothing that joins it to the next."""
        if parts := _broken_word(line, following):
            return line[:-1] + ("-" if self._is_compound(*parts) else "")
        if line[-1] in _HYPHENS + "–—/" and line[-2:-1].isalnum() and "://" not in following[:8]:
            return line
        return line + separator(line, following)

    def _is_compound(self, before: str, after: str) -> bool:
        """Whether the hyphen belongs to the word."""
        head, tail = _parts(before, after)
        hyphenated, joined = self._spellings(head, tail)
        if hyphenated or joined:
            return hyphenated > joined
        if self._keeps_hyphens or after[0].isupper() != before[-1].isupper():
            return True
        if head in self._counts and min(len(head), len(tail)) >= _LONG_PART:
            return True
        is_long = min(len(head), len(tail)) >= _SHORTEST_PART or "-" in before + after
        return is_long and head in self._counts and tail in self._counts

    def _spellings(self, head: str, tail: str) -> tuple[int, int]:
        """How often the word has a hyphen elsewhere, and how often it has none."""
        return self._counts[f"{head}-{tail}"], self._counts[head + tail]


def _parts(before: str, after: str) -> tuple[str, str]:
    """The parts next to the break: "state-of" and "the-art" give "of" and "the"."""
    return before.split("-")[-1].lower(), after.split("-")[0].lower()


def _broken_word(line: str, following: str) -> tuple[str, str] | None:
    """The letters on each side of a hyphen at a line's end."""
    if line[-1] in _HYPHENS and _WORD.match(line[-2:]) and (after := _WORD.match(following)):
        return _WORD.findall(line)[-1], after[0]
    return None
