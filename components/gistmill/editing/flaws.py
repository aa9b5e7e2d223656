"""Finds the sentences that a reader wouldn't want in any summary."""

import re
from collections.abc import Sequence
from functools import cached_property

from gistmill.text.splitting import Sentence
from gistmill.text.stops import is_ended
from gistmill.text.words import nfc

_MIN_TOKENS = 5  # twice as many in unspaced text, where a token is a character
_SAMPLE = 10  # sentences that show how a text is written
_LONGEST_QUOTE = 5  # sentences
_LONGEST_CAPTION = 130  # characters
_LIST_ITEM_ENDS = (";", "; and", "; or", "；")
_INCHES = re.compile(r"\d['’]\d\d?\"")


class Flaws:
    """Judges a record's `sentences`. In speech, only the very short ones have a flaw."""

    def __init__(self, sentences: Sequence[Sentence], *, is_speech: bool) -> None:
        self._sentences, self._is_speech = sentences, is_speech
        self._cues = sentences[0].language.context

    def find(self, index: int) -> str | None:
        """`fragment` for a heading or scrap, `quote` for half a quotation, or `caption`."""
        sentence = self._sentences[index]
        minimum = _MIN_TOKENS - (sentence.position == 0)  # a lead may be "The port has closed."
        if len(sentence.tokens) < minimum * (1 if sentence.language.spaced else 2):
            return "fragment"
        if self._is_speech:
            return None
        text = nfc(sentence.text)
        if _is_unfinished(text) and not self.is_in_a_list(index) and not self._seldom_finished:
            return "fragment"
        if _has_a_lone_quote_mark(text) or self._is_inside_a_quote(index):
            return "quote"
        if self._cues.caption.is_in(text) or self._is_above_the_story(index):
            return "caption"
        return "caption" if self._may_be_a_caption(index) and self._captions_are_few else None

    def is_in_a_list(self, index: int) -> bool:
        """Whether it is part of one long sentence that has a line for each item."""
        around = self._sentences[max(index - 1, 0) : index + 1]
        return any(sentence.text.endswith(_LIST_ITEM_ENDS) for sentence in around)

    @cached_property
    def _seldom_finished(self) -> bool:
        """A missing stop or capital means nothing in a text that seldom has them."""
        sample = self._sentences[:: len(self._sentences) // (2 * _SAMPLE) + 1]
        return sum(_is_unfinished(sentence.text) for sentence in sample) > len(sample) / 2

    def _is_inside_a_quote(self, index: int) -> bool:
        """Whether an earlier sentence of its paragraph opens a quotation that is still open."""
        first = index
        while not self._sentences[first].opens_paragraph and index - first < _LONGEST_QUOTE:
            first -= 1
        before = " ".join([sentence.text for sentence in self._sentences[first:index]])
        return _has_a_lone_quote_mark(before) and before.rfind("”") <= before.rfind("“")

    def _is_above_the_story(self, index: int) -> bool:
        """Whether it is a short first paragraph, and the next opens as a story does."""
        sentence, opens_story = self._sentences[index], self._cues.story_opening.regex.match
        if sentence.position > 0 or len(sentence.text) > _LONGEST_CAPTION:
            return False
        following = self._sentences[index + 1 : index + 2]
        is_above = any(s.opens_paragraph and opens_story(nfc(s.text)) for s in following)
        return is_above and not opens_story(nfc(sentence.text))

    def _may_be_a_caption(self, index: int) -> bool:
        """Whether it is a paragraph of its own, worded as captions are."""
        if not all(sentence.opens_paragraph for sentence in self._sentences[index : index + 2]):
            return False
        text = nfc(self._sentences[index].text)
        return self._cues.maybe_caption.is_in(text) and not self._cues.not_caption.is_in(text)

    @cached_property
    def _captions_are_few(self) -> bool:
        """If most sentences look like captions, that is only how the text is written."""
        sample = range(min(len(self._sentences), _SAMPLE))
        return sum(map(self._may_be_a_caption, sample)) <= len(sample) / 2


def count_quote_marks(text: str) -> int:
    return text.count('"') + text.count("“") + text.count("”")


def _has_a_lone_quote_mark(text: str) -> bool:
    marks = count_quote_marks(text)
    return marks % 2 == 1 and (marks - len(_INCHES.findall(text))) % 2 == 1


def _is_unfinished(text: str) -> bool:
    """Whether it lacks its stop, its capital or the start of a bracket."""
    closes_unopened = text.count("(") < text.count(")", 4)  # past an item's number, as in "12)"
    starts_lower = text[0].islower() and text[:6].islower()  # unlike "iPhone"
    return not is_ended(text) or closes_unopened or starts_lower
