"""Finds the short forms of names, which a reader knows only from an earlier sentence."""

import re
from collections.abc import Iterator

from gistmill.text.languages.base import Language
from gistmill.text.scripts import CAPITALS

_WORD = rf"[{CAPITALS}][\w-]++"
_NAME = re.compile(rf"{_WORD}(?: {_WORD})*+")
_WORD_BEFORE = re.compile(rf"(?<![\w-])({_WORD})(?: [A-Z]\.)? $")
_LONGEST_WORD = 30  # characters


def introductions(text: str, before: str, language: Language) -> Iterator[str]:
    """For each bare surname or acronym in a sentence, how the text `before` it introduced that.

    After "Anna Berg of the Port Authority (PA)", "Berg thanked the PA" gives "Anna Berg" and "(PA".
    """
    for name in _NAME.finditer(text):
        words = [word for word in name[0].split() if _is_a_name(word, language)]
        if len(words) != 1 or words[0] in text[: name.start()]:
            continue
        [word] = words
        if (offset := before.find(word)) <= 0:
            continue
        if before[offset - 1] == "(" and word.isupper():
            if f"({word}" not in text:
                yield f"({word}"
            continue
        first = _WORD_BEFORE.search(before, max(offset - _LONGEST_WORD, 0), offset)
        if first and _is_a_name(first[1], language) and not (word.isupper() or first[1].isupper()):
            yield first[0] + word


def _is_a_name(word: str, language: Language) -> bool:
    """Unlike "The" and "Mrs", which have a capital too."""
    return word not in language.context.titles and word.lower() not in language.stop_words
