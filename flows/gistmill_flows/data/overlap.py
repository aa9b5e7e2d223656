"""How well a summary fits its text."""

from collections.abc import Iterable

from gistmill.source import Source
from gistmill.text.words import tokenize


def overlap(source: Source, summaries: Iterable[str]) -> float:
    """The largest share of a summary's content words that the text has."""
    tokens = [token for sentence in source.sentences for token in sentence.tokens]
    in_text = set(source.language.terms(tokens))
    terms = [source.language.terms(tokenize(summary)) for summary in summaries]
    shares = [sum(term in in_text for term in each) / len(each) for each in terms if each]
    return max(shares, default=1.0)
