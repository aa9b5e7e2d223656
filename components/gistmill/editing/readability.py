"""What ROUGE doesn't see: sentences that a reader wouldn't want, or couldn't follow alone."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from gistmill.editing.names import introductions
from gistmill.text.patents import is_invention_heading
from gistmill.text.scripts import STOPS
from gistmill.text.splitting import Sentence
from gistmill.text.stops import is_ended
from gistmill.text.words import nfc

_SHORTEST = 5  # tokens
_LOOKBACK = 40  # sentences in which a name may have been introduced
_SAMPLE = 50  # sentences that show how a text is written
_LONGEST_CAPTION = 130  # characters
_PATENT_SAMPLE = 150
_QUOTATION = re.compile(r'["“][^"“”]*["”]')
_LIST_ITEM = re.compile(r"\(?(?:[a-z]|[ivxIVX]+|\d+)\) |[a-z]+ ")
_LIST_GOES_ON = (";", "; and", "; or", "；")
_INCHES = re.compile(r"(?<=\d['’]\d)\"|(?<=\d['’]\d\d)\"")


class Needs(NamedTuple):
    """What a sentence needs of a summary, among the sentences before it."""

    previous: bool = False  # the one directly before it
    earlier: bool = False  # any one
    mentions: tuple[str, ...] = ()  # one with each of these, such as a person's full name


class Readability:
    """Judges a record's `sentences`. Each is read on first use, since few are ever considered."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self._sentences, self._cues = sentences, sentences[0].language.context
        self._flaws: dict[int, str | None] = {}
        self._needs: dict[int, Needs] = {}

    def reads_well(self, index: int, picked: Collection[int]) -> bool:
        """Whether this sentence may join the `picked` ones."""
        return not self.flaw(index) and not self.dangles(index, picked)

    def flaw(self, index: int) -> str | None:
        """What is wrong with it in any summary: `fragment`, `quote` or `caption`."""
        if index not in self._flaws:
            self._flaws[index] = self._find_flaw(index)
        return self._flaws[index]

    def dangles(self, index: int, picked: Collection[int]) -> bool:
        """Whether it refers to something that the `picked` sentences before it don't have."""
        if index not in self._needs:
            self._needs[index] = self._find_needs(index)
        needs = self._needs[index]
        if needs.previous:
            return index - 1 not in picked
        if not needs.earlier and not needs.mentions:
            return False
        nearby = picked if len(picked) < _LOOKBACK else range(index - _LOOKBACK, index)
        if not (earlier := [other for other in nearby if other < index and other in picked]):
            return True
        said = self._joined(earlier).lower()
        return not all(mention.lower() in said for mention in needs.mentions)

    def is_lead(self, index: int) -> bool:
        """Whether its document has nothing before it but headings and captions."""
        earlier = range(index - self._sentences[index].position, index)
        return all(map(self.flaw, earlier))

    def after_connective(self, index: int) -> int:
        """Where its text starts once "However," or the like is trimmed, or 0."""
        text = self._sentences[index].text
        connective = self._cues.connective.regex.match(text)
        return connective.end() if connective and len(text) > 2 * connective.end() else 0

    @cached_property
    def is_article(self) -> bool:
        """Whether it is neither speech nor a patent, which says "the device" from the start."""
        headings = (s.text for s in self._sentences[:_PATENT_SAMPLE] if s.text[-1] not in STOPS)
        return not self.is_speech and not any(map(is_invention_heading, headings))

    @cached_property
    def is_speech(self) -> bool:
        """Whether it is a talk or a meeting, where hardly any sentence stands alone."""
        sample = self._sentences[:_SAMPLE]
        if sample[len(sample) // 10].speaker:
            return True
        words = self._cues.first_person
        personal = sum(not words.isdisjoint(sentence.tokens) for sentence in sample)
        if personal <= max(len(sample) / 3, _SHORTEST):
            return False
        return sum(_has_quote_marks(sentence.text) for sentence in sample) < len(sample) / 20

    def _find_flaw(self, index: int) -> str | None:
        sentence = self._sentences[index]
        text = nfc(sentence.text)
        if len(sentence.tokens) < _SHORTEST * (1 if sentence.language.spaced else 2):
            return "fragment"
        if self.is_speech:
            return None
        if _is_unfinished(text) and not self._is_in_a_list(index) and not self._seldom_finished:
            return "fragment"
        if _opens_or_closes_a_quote(text) or self._is_inside_a_quote(index):
            return "quote"
        if self._cues.caption.is_in(text) and not self._cues.not_caption.is_in(text):
            return "caption"
        return "caption" if self._is_above_the_story(index) else None

    def _is_above_the_story(self, index: int) -> bool:
        """Whether it is a short first paragraph, and the next opens as a story does."""
        sentence, opens_story = self._sentences[index], self._cues.story_opening.regex.match
        if sentence.position > 0 or len(sentence.text) > _LONGEST_CAPTION:
            return False
        following = self._sentences[index + 1 : index + 2]
        is_above = any(s.opens_paragraph and opens_story(nfc(s.text)) for s in following)
        return is_above and not opens_story(nfc(sentence.text))

    def _is_in_a_list(self, index: int) -> bool:
        """Whether it is part of one long sentence that has a line for each item."""
        around = self._sentences[max(index - 1, 0) : index + 1]
        return any(sentence.text.endswith(_LIST_GOES_ON) for sentence in around)

    @cached_property
    def _seldom_finished(self) -> bool:
        """A missing stop or capital means nothing in a text that seldom has them."""
        sample = self._sentences[:_SAMPLE]
        return sum(_is_unfinished(sentence.text) for sentence in sample) > len(sample) / 2

    def _is_inside_a_quote(self, index: int) -> bool:
        """Whether an earlier sentence of its paragraph opens a quotation that is still open."""
        first = index
        while not self._sentences[first].opens_paragraph and index - first < _SHORTEST:
            first -= 1
        before = self._joined(range(first, index))
        last = max(map(before.rfind, '"“”'))
        return last >= 0 and before[last] != "”" and _opens_or_closes_a_quote(before)

    def _find_needs(self, index: int) -> Needs:
        sentence, cues = self._sentences[index], self._cues
        if self.is_speech:
            return Needs()
        text = nfc(sentence.text[self.after_connective(index) :])
        text = _QUOTATION.sub("“”", text[0].upper() + text[1:])
        if cues.unexplained.is_in(text):
            return Needs(previous=True)
        if sentence.position == 0:
            return Needs()
        is_later_item = _LIST_ITEM.match(sentence.text) and self._is_in_a_list(index)
        if is_later_item or cues.needs_previous.is_in(text):
            return Needs(previous=True)
        if not self.is_article:
            return Needs()
        before = self._joined(range(index - min(sentence.position, _LOOKBACK), index))
        referents = [name for name in self._referents(text) if name in before]
        mentions = (*referents, *introductions(text, before, sentence.language))
        return Needs(earlier=cues.cannot_open.is_in(text), mentions=mentions)

    def _referents(self, text: str) -> Iterator[str]:
        """The things that it takes as known, such as "firm" in "the firm"."""
        for match in self._cues.referent.regex.finditer(text):
            referent = match[match.lastindex or 0]
            if referent not in text[: match.start()]:
                yield referent

    def _joined(self, indices: Collection[int]) -> str:
        return nfc(" ".join([self._sentences[index].text for index in indices]))


def _is_unfinished(text: str) -> bool:
    return not is_ended(text) or (text[0].islower() and text[:6].islower())


def _has_quote_marks(text: str) -> bool:
    return '"' in text or "“" in text or "”" in text


def _opens_or_closes_a_quote(text: str) -> bool:
    """Whether a quotation mark has no partner."""
    marks = text.count('"') + text.count("“") + text.count("”")
    return marks > 0 and (marks - len(_INCHES.findall(text))) % 2 == 1
