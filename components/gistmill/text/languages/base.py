"""What a language declares. The defaults serve any script."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import regex

_MOST_STEMS = 100_000


class Cue:
    """Finds any of some patterns in a sentence. Quickest if each starts with ^ or a literal."""

    def __init__(self, *patterns: str) -> None:
        self._opens = re.compile("|".join(p for p in patterns if p[0] == "^") or "(?!)").match
        inner = "|".join(p for p in patterns if p[0] != "^") or r"\A(?!)"
        self._holds, self._hints = re.compile(inner).search, re.compile(inner, re.MULTILINE).search

    def found_in(self, texts: Sequence[str]) -> list[bool]:
        if not self._hints("\n".join(texts)):
            return [*map(bool, map(self._opens, texts))]
        return [bool(self._opens(text) or self._holds(text)) for text in texts]


_NEVER = Cue()


@dataclass(frozen=True)
class StopRules:
    """What tells a sentence's end from another stop. Words are listed without their full stop."""

    before_name: frozenset[str]  # never end a sentence, as "Dr."
    before_number: frozenset[str]  # abbreviations only before a number, as "no."
    abbreviations: frozenset[str]  # these and initials end a sentence only where `ends_anyway`
    ends_anyway: regex.Pattern[str]  # matches at the full stop; see `stops`
    after_quote: regex.Pattern[str]  # matches where the sentence goes on, as with who spoke

    @cached_property
    def listed_endings(self) -> frozenset[str]:
        """The last three letters of each listed word."""
        words = self.before_name | self.before_number | self.abbreviations
        return frozenset(word[-3:] for word in words)


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    spaced: bool = True  # whether spaces stand between words
    stop_words: frozenset[str] = frozenset()
    stop_rules: StopRules | None = None  # without them, sentencex finds the sentences
    longest_quote: int = 300  # characters; a longer quotation is split into its sentences
    stem: Callable[[str], str] = str
    pairs: bool = False  # whether a word may span two tokens
    leans_back: Cue = _NEVER  # found in a sentence that needs the one before it
    aside: Cue = _NEVER  # found in a caption, a byline or a link
    credit: re.Pattern[str] | None = None  # opens a picture's credit, which follows its caption

    def terms(self, tokens: Sequence[str]) -> list[str]:
        """The content words. Pairs of tokens stand in for words that spaces don't mark."""
        if not self.pairs:
            return [*filter(None, map(self._stems.__getitem__, tokens))]
        stems = [*map(self._stems.__getitem__, tokens)]
        return [*filter(None, stems), *[f"{a} {b}" for a, b in pairwise(stems) if a and b]]

    @cached_property
    def _stems(self) -> "_Stems":
        return _Stems(self)

    def __getstate__(self) -> dict[str, object]:
        """A copy leaves the stems behind: they are those of every text that the process read."""
        return {name: value for name, value in vars(self).items() if name != "_stems"}

    def count_words(self, text: str) -> int:
        """Words as a length counts them: between spaces, or by characters."""
        parts = text.split()
        return len(parts) if self.spaced else sum(map(len, parts))

    def cut(self, text: str, words: int) -> str:
        """The text up to the end of its first `words` words."""
        ends = re.finditer(r"\S+" if self.spaced else r"\S", text)
        return text[: max(word.end() for _, word in zip(range(words), ends, strict=False))]


class _Stems(dict[str, str]):
    """The stems of the tokens seen lately, in half of `lru_cache`'s time. A stop word has none."""

    def __init__(self, language: Language) -> None:
        self._stop_words, self._stem = language.stop_words, language.stem

    def __missing__(self, token: str) -> str:
        if len(self) >= _MOST_STEMS:
            self.clear()
        stem = self[token] = "" if token in self._stop_words else self._stem(token)
        return stem


def stops(*contexts: tuple[str, str]) -> regex.Pattern[str]:
    """Matches a full stop between any of these pairs of patterns."""
    either = "|".join(rf"(?<=(?:{before}) ?\.)(?={after})" for before, after in contexts)
    return regex.compile(rf"\.(?:{either})")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
