"""Words and their parts of speech, by a library for each language. None downloads anything."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from importlib import import_module
from typing import Any

from gistmill.errors import GistmillError
from gistmill.runtime.caching import caches_bypassed
from gistmill.text.words import encodable, tokenize, visible

Tagged = Iterable[tuple[str, str]]

# Each language's module and function, and how its tags of nouns, verbs, adjectives and numbers
# begin.
_TAGGERS = {
    "en": ("textblob.en", "tag", ("NN", "VB", "JJ", "CD", "FW")),
    "vi": ("underthesea", "pos_tag", ("N", "V", "A", "M", "FW")),
    "zh": ("rjieba", "tag", ("n", "v", "a", "m", "b", "i", "j", "l", "s", "t", "eng")),
}


def tagged(text: str, language: str) -> Tagged:
    """Each word with its tag."""
    module, function, _ = _TAGGERS[language]
    return _imported(module, function)(encodable(text))


def content_words(text: str, language: str) -> tuple[str, ...]:
    """The nouns, verbs, adjectives and numbers, or every token where there is no tagger."""
    return (_content_words if caches_bypassed() else _cached_content_words)(text, language)


def _content_words(text: str, language: str) -> tuple[str, ...]:
    if language not in _TAGGERS:
        return tuple(tokenize(visible(text)))
    kept = [
        tokenize(w) for w, tag in tagged(text, language) if tag.startswith(_TAGGERS[language][2])
    ]
    if language == "en":  # hyphenated words are taken apart, as everywhere else
        return tuple(token for tokens in kept for token in tokens)
    return tuple(" ".join(tokens) for tokens in kept if tokens)


_cached_content_words = lru_cache(maxsize=100_000)(_content_words)


def joined_syllables(text: str) -> str:
    """Vietnamese as PhoBERT reads it, with an underscore between a word's syllables."""
    return _imported("underthesea", "word_tokenize")(text, format="text")


def _imported(module: str, function: str) -> Callable[..., Any]:
    try:
        return getattr(import_module(module), function)
    except ImportError as error:
        raise GistmillError(
            f"Tagging words needs {error.name}. Install gistmill with its `neural` extra."
        ) from error
