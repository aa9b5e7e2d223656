"""What ROUGE doesn't see: whether a reader would want a sentence, and could follow it."""

import re
from collections.abc import Collection, Iterable, Sequence

from gistmill.editing.flaws import Flaws
from gistmill.editing.genres import genre
from gistmill.editing.names import introductions
from gistmill.text.splitting import Sentence
from gistmill.text.words import nfc

_LOOKBACK = 40  # sentences in which a name may have been introduced
_QUOTATION = re.compile(r'["“][^"“”]*["”]')
_QUOTATION_ALONE = re.compile(rf"{_QUOTATION.pattern}\W*$")
_LIST_ITEM = re.compile(r"\(?(?:[a-z]|[ivxIVX]+|\d+)\) |[a-z]+ ")


class Readability:
    """Judges a record's `sentences`. Each is read on first use, since few are ever considered."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self._sentences, self._cues = sentences, sentences[0].language.context
        self.genre = genre(sentences)
        self._flaws = Flaws(sentences, is_speech=self.genre == "speech")
        # Results so far, by each sentence's index.
        self._flaw_cache: dict[int, str | None] = {}
        self._needs_previous_cache: dict[int, bool] = {}
        self._mentions_cache: dict[int, list[str]] = {}

    def reads_well(self, index: int, picked: Collection[int]) -> bool:
        """Whether this sentence may join the `picked` ones."""
        return not self.dangles(index, picked) and not self.flaw(index)

    def flaw(self, index: int) -> str | None:
        """What is wrong with it in any summary: `fragment`, `quote` or `caption`."""
        if index not in self._flaw_cache:
            self._flaw_cache[index] = self._flaws.find(index)
        return self._flaw_cache[index]

    def dangles(self, index: int, picked: Collection[int]) -> bool:
        """Whether it refers to something that the `picked` sentences before it don't have."""
        position = self._sentences[index].position
        if self.genre == "speech" or (position == 1 and index - 1 in picked):
            return False  # the second sentence has all that came before it
        needs_previous = self._needs_previous(index)
        if self.genre == "patent":  # "this device" is the invention, wherever it was named
            return needs_previous and not any(other < index for other in picked)
        if needs_previous:
            return position == 0 or index - 1 not in picked

        mentions = self._mentions(index) if position else []
        nearby = picked if len(picked) < _LOOKBACK else range(index - _LOOKBACK, index)
        if not (earlier := [other for other in nearby if other < index and other in picked]):
            return bool(mentions) or self._cannot_open(index)
        return any(mention not in self._joined(earlier) for mention in mentions)

    def is_lead(self, index: int) -> bool:
        """Whether only headings and captions come before it, and it opens with no connective."""
        before = range(index - self._sentences[index].position, index)
        return all(map(self.flaw, before)) and not self.after_connective(index)

    def after_connective(self, index: int) -> int:
        """Where its text starts once "However," or the like is trimmed, or 0."""
        text = self._sentences[index].text
        connective = self._cues.connective.regex.match(text)
        return connective.end() if connective and len(text) > 2 * connective.end() else 0

    def _cannot_open(self, index: int) -> bool:
        """Whether it needs some sentence before it, though no particular one."""
        text = self._wording(index)
        if self._cues.bare_name.is_in(text):
            return True
        return self._sentences[index].position > 0 and self._cues.cannot_open.is_in(text)

    def _needs_previous(self, index: int) -> bool:
        """Whether it needs the very sentence before it, as one that opens with "He" does."""
        if index not in self._needs_previous_cache:
            self._needs_previous_cache[index] = self._find_needs_previous(index)
        return self._needs_previous_cache[index]

    def _find_needs_previous(self, index: int) -> bool:
        sentence, text = self._sentences[index], self._wording(index)
        if self.genre == "patent" and any(phrase in text for phrase in self._cues.patent_phrases):
            return False  # it names its subject, the invention
        if self._cues.unexplained.is_in(text):
            return True
        if sentence.position == 0:
            return False
        is_later_item = _LIST_ITEM.match(sentence.text) and self._flaws.is_in_a_list(index)
        is_unattributed = _QUOTATION_ALONE.match(text)
        return bool(is_later_item or is_unattributed) or self._cues.needs_previous.is_in(text)

    def _mentions(self, index: int) -> list[str]:
        """How earlier sentences introduced what this one takes as known: "Anna Berg", "firm"."""
        if index not in self._mentions_cache:
            sentence, text = self._sentences[index], self._wording(index)
            before = self._joined(range(index - min(sentence.position, _LOOKBACK), index))
            nouns = [match[1] for match in self._cues.referent.regex.finditer(text)]
            names = introductions(text, before, sentence.language)
            self._mentions_cache[index] = [*(noun for noun in nouns if noun in before), *names]
        return self._mentions_cache[index]

    def _wording(self, index: int) -> str:
        """The text without its connective, and with each quotation emptied."""
        text = nfc(self._sentences[index].text[self.after_connective(index) :])
        return _QUOTATION.sub("“”", text[0].upper() + text[1:])

    def _joined(self, indices: Iterable[int]) -> str:
        return nfc(" ".join([self._sentences[index].text for index in indices]))
