"""Words and their parts of speech, by each language's tagger."""

from collections.abc import Iterable
from functools import lru_cache

from gistmill.runtime.caching import caches_bypassed
from gistmill.text.languages import get_language
from gistmill.text.words import encodable, tokenize, visible


def tagged(text: str, code: str) -> Iterable[tuple[str, str]]:
    """Each word with its tag. The language with this code must have a tagger."""
    tagger = get_language(code).tagger
    assert tagger is not None
    return getattr(tagger.library(), tagger.function)(encodable(text))


def content_words(text: str, code: str) -> tuple[str, ...]:
    """The nouns, verbs, adjectives and numbers, or every token if the language has no tagger."""
    return (_content_words if caches_bypassed() else _cached_content_words)(text, code)


def _content_words(text: str, code: str) -> tuple[str, ...]:
    language = get_language(code)
    if language.tagger is None:
        return tuple(tokenize(visible(text)))
    content_tags = language.tagger.content_tags
    words = [tokenize(word) for word, tag in tagged(text, code) if tag.startswith(content_tags)]
    if language.token_pairs:
        return tuple(" ".join(tokens) for tokens in words if tokens)
    return tuple(token for tokens in words for token in tokens)  # this splits a hyphenated word


_cached_content_words = lru_cache(maxsize=100_000)(_content_words)
