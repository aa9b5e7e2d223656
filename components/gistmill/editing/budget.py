"""Measures slices against a length, as they will be printed."""

import re
from bisect import bisect_left
from dataclasses import dataclass

from gistmill.editing.slices import ELLIPSIS, Slice, piece, space_after
from gistmill.text.scripts import LATIN_LETTERS
from gistmill.text.splitting import Sentence
from gistmill.text.words import has_words

# Where a cut may fall: after a word or a number, or after one character of unspaced text.
_WORD = re.compile(r"\S+")
_CHARACTER = re.compile(rf"[{LATIN_LETTERS}\d][{LATIN_LETTERS}\d.%]*|\w")
_BEFORE_AN_ELLIPSIS = ",;:-–—("


@dataclass(frozen=True)
class Budget:
    """How much a summary may hold. The sizes of its slices add up to no more than `limit`."""

    limit: float
    in_characters: bool = False  # otherwise in words

    def size(self, sentence: Sentence, part: Slice) -> int:
        """The slice's size with its speaker and the space after it, even if neither is printed."""
        text = piece(sentence, part)
        if self.in_characters:
            return len(text) + len(space_after(text, sentence))
        return sentence.language.count_words(text)

    def cut(self, sentence: Sentence, whole: Slice) -> Slice:
        """As much of the slice's start as fits, with an ellipsis if there is room for one."""
        text, start = sentence.text, whole.start
        words = (_WORD if sentence.language.spaced else _CHARACTER).finditer(text, start)
        word_ends = [word.start() + len(word[0].rstrip(_BEFORE_AN_ELLIPSIS)) for word in words]
        # After a whole word if one fits, or else inside the first.
        for ends in (word_ends, range(start + 1, len(text))):
            cuts = [
                Slice(whole.sentence, start, end, ELLIPSIS, is_cut=True)
                for end in ends
                if not text[end - 1].isspace()
            ]
            fitting = bisect_left(cuts, True, key=lambda cut: self.size(sentence, cut) > self.limit)
            if fitting and has_words(text[start : cuts[fitting - 1].end]):
                return cuts[fitting - 1]
        return Slice(whole.sentence, start, start + 1, is_cut=True)
