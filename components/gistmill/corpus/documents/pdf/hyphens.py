"""Joins wrapped lines, and mends the words that were broken between them."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from gistmill.corpus.documents.prose import separator

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_HYPHENS = "-‐\u00ad－⁃"
_LONGEST_WORD = 40
_STEM = 6  # letters


class Joiner:
    """Tells "inspec-tion" from "long-term" by how the document spells its words elsewhere."""

    def __init__(self, paragraphs: Iterable[list[str]]) -> None:
        self._counts: Counter[str] = Counter()
        for lines in paragraphs:
            text = "\n".join(lines).lower()
            self._counts.update(_WORD.findall(re.sub(rf"\w{{,40}}[{_HYPHENS}]\n\w*", "", text)))
        for word in [word for word in self._counts if "-" in word]:
            self._counts.update(word.split("-"))

    def join(self, lines: list[str]) -> str:
        parts = [self._end(line, following) for line, following in pairwise(lines)]
        return "".join([*parts, lines[-1]])

    def _end(self, line: str, following: str) -> str:
        """The line as it stands before the next one."""
        if line[-1] not in _HYPHENS or not line[-2:-1].isalnum():
            return line + separator(line, following)
        before, after = _WORD.findall(line[-_LONGEST_WORD:]), _WORD.match(following)
        if not (after and line[-2].isalpha() and before):
            return line
        return line if self._is_compound(before[-1], after[0]) else line[:-1]

    def _is_compound(self, before: str, after: str) -> bool:
        head, tail = before.split("-")[-1].lower(), after.split("-")[0].lower()
        closed, hyphenated = self._counts[head + tail], self._counts[f"{head}-{tail}"]
        if closed or hyphenated:
            return hyphenated > closed
        if after[0].isupper() != before[-1].isupper():
            return True
        return len(head) > 2 and len(tail) > 2 and bool(self._counts[head] and self._counts[tail])
