"""How well a summary fits its text."""

from collections.abc import Iterable, Sequence

from gistmill.source import Source
from gistmill.text.languages.base import Language
from gistmill.text.words import tokenize


def overlap(source: Source, summaries: Iterable[str]) -> float:
    """The largest share of a summary's content words that the text has."""
    tokens = [token for sentence in source.sentences for token in sentence.tokens]
    return token_overlap(source.language, tokens, map(tokenize, summaries))


def token_overlap(
    language: Language, text: Sequence[str], summaries: Iterable[Sequence[str]]
) -> float:
    """The same, from the tokens of the text and of each summary."""
    in_text = set(language.terms(text))
    terms = [*map(language.terms, summaries)]
    shares = [sum(term in in_text for term in each) / len(each) for each in terms if each]
    return max(shares, default=1.0)
