"""What a language declares. The defaults serve any script."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import regex

from gistmill.text.languages.document_cues import DocumentCues
from gistmill.text.languages.editing_cues import ClauseCues, ContextCues, FurnitureCues
from gistmill.text.languages.tagger import Tagger

_MAX_CACHED_STEMS = 100_000
_NO_DOCUMENT_CUES = DocumentCues()
_NO_FURNITURE_CUES = FurnitureCues()
_NO_CONTEXT_CUES = ContextCues()
_NO_CLAUSE_CUES = ClauseCues()


@dataclass(frozen=True)
class StopRules:
    """What tells a sentence's end from another stop.

    Words are listed without their full stop. Patterns are for the `regex` package.

    Args:
        before_name: Words that never end a sentence, such as "Dr".
        before_number: Words that are abbreviations only before a number, such as "no".
        abbreviations: These words, and initials, end a sentence only where `ends_anyway` says.
        ends_anyway: Pairs of patterns, for the text before such a full stop and the text after.
        after_quote: Matches after a quotation if its sentence goes on, as with who spoke.
        always_capitalized: Words whose capital doesn't show that a sentence starts.
    """

    before_name: frozenset[str]
    before_number: frozenset[str]
    abbreviations: frozenset[str]
    ends_anyway: tuple[tuple[str, str], ...]
    after_quote: str
    always_capitalized: frozenset[str] = frozenset()

    @cached_property
    def listed_endings(self) -> frozenset[str]:
        """The last three letters of each listed word."""
        words = self.before_name | self.before_number | self.abbreviations
        return frozenset(word[-3:] for word in words)

    # Compiled on first use, so that starting up doesn't pay for every language.
    @cached_property
    def ends_anyway_pattern(self) -> regex.Pattern[str]:
        """Matches at the full stop."""
        contexts = (rf"(?<=(?:{before}) ?\.)(?={after})" for before, after in self.ends_anyway)
        return regex.compile(rf"\.(?:{'|'.join(contexts) or '(?!)'})")

    @cached_property
    def after_quote_pattern(self) -> regex.Pattern[str]:
        return regex.compile(self.after_quote or "(?!)")


class PatentHeadings(NamedTuple):
    """Regular expressions for a heading in lower case, without its number."""

    invention: str = ""  # of the section that states the invention
    after_invention: str = ""  # of any section that may come next


_NO_PATENT_HEADINGS = PatentHeadings()


@dataclass(frozen=True, eq=False)
class Language:
    """All that differs by language. Only `code` is required.

    Args:
        code: Its ISO 639-1 code.
        spaced: Whether spaces stand between words. If not, a length counts characters.
        stop_words: Tokens that are no content words.
        stem: Gives a token's stem.
        token_pairs: Whether a word may span two tokens. Each pair of tokens is then a term too.
        tagger: Tags parts of speech for `rbm`, which otherwise keeps every token.
        encoder_inputs: For encoders that need their text prepared, the start of the tokenizer's
            class name and the function that does it.
        stop_rules: Tell where sentences end. Without them, sentencex does.
        longest_quote: In characters. A longer quotation is split into its sentences.
        elisions: A pattern for words whose leading apostrophe opens no quotation, as in 'til.
        furniture: The wording of datelines, bylines, credits and links.
        context: The wording of a sentence that needs another, such as "He said so."
        clauses: Where a sentence may be trimmed.
        document_cues: The wording of captions, headings and notes in a PDF, Word or HTML file.
        patent_headings: The headings that `patbertsum` looks for.
    """

    code: str
    # Words
    spaced: bool = True
    stop_words: frozenset[str] = frozenset()
    stem: Callable[[str], str] = str
    token_pairs: bool = False
    tagger: Tagger | None = None
    encoder_inputs: Mapping[str, Callable[[str], str]] = field(default_factory=dict)
    # Sentences
    stop_rules: StopRules | None = None
    longest_quote: int = 300
    elisions: str = ""
    # Editing
    furniture: FurnitureCues = _NO_FURNITURE_CUES
    context: ContextCues = _NO_CONTEXT_CUES
    clauses: ClauseCues = _NO_CLAUSE_CUES
    # Documents
    document_cues: DocumentCues = _NO_DOCUMENT_CUES
    patent_headings: PatentHeadings = _NO_PATENT_HEADINGS

    def terms(self, tokens: Sequence[str]) -> list[str]:
        """The stems of the content words. Pairs of tokens stand in for words of two tokens."""
        if not self.token_pairs:
            return [*filter(None, map(self._stems.__getitem__, tokens))]
        stems = [*map(self._stems.__getitem__, tokens)]
        return [*filter(None, stems), *[f"{a} {b}" for a, b in pairwise(stems) if a and b]]

    @cached_property
    def _stems(self) -> "_StemCache":
        return _StemCache(self)

    def __getstate__(self) -> dict[str, object]:
        """A pickle leaves out the cached stems, which come from every text the process read."""
        return {name: value for name, value in vars(self).items() if name != "_stems"}

    def count_words(self, text: str) -> int:
        """The words between spaces, or the characters if the language has no spaces."""
        parts = text.split()
        return len(parts) if self.spaced else sum(map(len, parts))


class _StemCache(dict[str, str]):
    """Each recent token's stem, or "" for a stop word. It is twice as quick as `lru_cache`."""

    def __init__(self, language: Language) -> None:
        self._stop_words, self._stem = language.stop_words, language.stem

    def __missing__(self, token: str) -> str:
        if len(self) >= _MAX_CACHED_STEMS:
            self.clear()
        stem = self[token] = "" if token in self._stop_words else self._stem(token)
        return stem


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
