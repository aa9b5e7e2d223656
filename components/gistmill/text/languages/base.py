"""What a language declares. The defaults serve any script."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise


@dataclass(frozen=True)
class Language:
    code: str
    spaced: bool = True  # whether spaces stand between words
    stop_words: frozenset[str] = frozenset()
    not_an_end: re.Pattern[str] | None = None  # full stops in a match end no sentence
    stem: Callable[[str], str] | None = None
    pairs: bool = False  # whether a word may span two tokens
    leans_back: re.Pattern[str] | None = None  # found in a sentence that needs the one before it
    aside: re.Pattern[str] | None = None  # found in a caption, a byline or a link
    credit: re.Pattern[str] | None = None  # opens a picture's credit, which follows its caption

    def terms(self, tokens: Sequence[str]) -> list[str]:
        """The content words. Pairs of tokens stand in for words that spaces don't mark."""
        stop = self.stop_words
        terms = [token for token in tokens if token not in stop]
        if self.pairs:
            terms += [f"{a} {b}" for a, b in pairwise(tokens) if a not in stop and b not in stop]
        return [*map(self.stem, terms)] if self.stem else terms

    def count_words(self, text: str) -> int:
        """Words as a length counts them: between spaces, or by characters."""
        parts = text.split()
        return len(parts) if self.spaced else sum(map(len, parts))

    def cut(self, text: str, words: int) -> str:
        """The text up to the end of its first `words` words."""
        ends = re.finditer(r"\S+" if self.spaced else r"\S", text)
        return text[: max(word.end() for _, word in zip(range(words), ends, strict=False))]


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
