"""What the networks see of each sentence and each gram.

A saved model depends on these columns and their order: raise `model.VERSION` when they change.
"""

from functools import cached_property
from math import log

import numpy as np

from gistmill.methods.gist.lexicon import Lexicon
from gistmill.methods.gist.network import sigmoid
from gistmill.methods.gist.reading import Reading, around, latest, relative
from gistmill.methods.gist.spelling import MARKS, QUOTE, names

_QUERY_REACHES = (2, 8, 30)  # sentences


class Features:
    def __init__(self, reading: Reading, lexicon: Lexicon) -> None:
        self.reading, self._grams = reading, reading.grams
        self._known = lexicon.look_up(reading.grams)
        self._weight = self._known.rarity * (1 - 0.8 * reading.stop)
        self._log_count, self._log_holders = np.log(self._grams.count), np.log(self._grams.holders)
        self._log_size = np.log(self._grams.sizes)
        self._is_number = np.strings.isdigit(np.array([*self._grams.vocabulary], "U1"))
        self._is_name = self._grams.among(names(reading.texts))

        early = self._grams.total(1 / (1.0 + reading.position) ** 2)
        self._cosines = self._cosines_to(self._log_holders, reading.in_title, early)
        self._relative = relative(self._cosines[:2])
        self._whole = [log(len(self._grams.tokens)), log(reading.documents), reading.in_title.any()]

    def sentences(self) -> np.ndarray:
        """Sentences × features."""
        grams, known, reading, size = self._grams, self._known, self.reading, self._log_size
        wording, heads = self._wording()
        cues = wording[1] * (grams.distinct / np.sqrt(grams.sizes))
        central, titular, opening = self._cosines
        own = np.array([central[0], central[1], titular[0], cues[1], size, reading.ended])
        neighbours = np.zeros((2, *own.shape))
        neighbours[0, :, 1:], neighbours[1, :, :-1] = own[:, :-1], own[:, 1:]
        ends = grams.sizes.cumsum()
        starts = ends - grams.sizes
        edges = grams.tokens.take([starts, starts + (grams.sizes > 1), ends - 1])
        smooth = [around(self._relative[0, 0], 3), around(cues[1], 3), around(size, 5)]
        blocks = [own, neighbours, titular[1], cues[0], size - size.sum() / len(size), opening]
        blocks += [self._relative, cues - cues.max(axis=1, keepdims=True), *smooth]
        blocks += [
            known.cue[edges],
            known.rarity[edges[0]],
            np.array(self._whole).repeat(len(size)),
        ]
        blocks += [*self._place(heads), wording, *self._punctuation(), self._query]
        return np.concatenate(blocks, axis=None, dtype=np.float32).reshape(-1, len(size)).T

    def grams(self, ratings: np.ndarray) -> np.ndarray:
        """Grams × features, given the sentence network's logits. A bigram has its words' too."""
        grams, known, reading = self._grams, self._known, self.reading
        (words, pairs, merit), (_, precision, worth) = ratings.T, sigmoid(ratings).T
        best, top = grams.highest(pairs), pairs.max()
        own = [self._log_count, known.rarity, known.rate, reading.in_title, reading.in_query]
        own += [reading.stop, best, self._log_total(precision**2)]
        own += [reading.spread / reading.documents]

        lasts, first = grams.starts + grams.holders - 1, 1.0 + reading.first
        rest = [grams.is_bigram, self._log_holders, grams.count == 1, np.log(reading.spread)]
        rest += [np.log(first), 1 / first]
        rest += [grams.sentence[cells] / grams.sentences for cells in (grams.starts, lasts)]
        rest += [known.support, known.cue, known.habit, best - top]
        rest += map(grams.highest, (words, merit, self._relative[0, 0], self._cosines[1, 0]))
        rest += map(self._log_total, (precision, worth))
        rest += [grams.total(values) / grams.holders for values in (pairs, self._log_size)]
        if reading.source.relevance is not None:
            rest += [grams.highest(self._query[0]), np.log1p(grams.total(self._query[1] ** 2))]
        else:
            rest += [0, 0]
        rest += [*self._whole, top]

        letters = np.fromiter(map(len, grams.vocabulary), int, grams.unigrams)
        shape = [self._is_number, self._is_name, np.log(letters)]
        table = np.empty((3 * len(own) + len(rest) + 2 * len(shape), len(grams)), np.float32)
        for number, feature in enumerate(own + rest):
            table[number] = feature
        word = np.concatenate([table[: len(own), : grams.unigrams], shape], dtype=np.float32)
        word.take(grams.left, 1, table[-2 * len(word) : -len(word)], "clip")
        word.take(grams.right, 1, table[-len(word) :], "clip")
        return table.T

    def size(self, ratings: np.ndarray) -> np.ndarray:
        """What the reference's size is predicted from."""
        grams, precision = self._grams, sigmoid(ratings[:, 1])
        shared = [precision @ grams.sizes + 1, precision**2 @ grams.sizes + 0.1]
        return np.log([len(grams.tokens), grams.sentences, self.reading.documents, *shared])

    def _place(self, heads: np.ndarray) -> list[np.ndarray]:
        reading = self.reading
        at, document, index = reading.position, reading.document, np.arange(len(reading.position))
        size = np.bincount(document)[document]
        rows = [np.log1p(at), 1 / (1 + at), at == 0, at == 1, at / size, 1 / (size - at)]
        rows += [np.log(size), size / size.max(), np.log1p(document), document == 0]
        rows += [document == document[-1], reading.opens, np.log1p(index - latest(reading.opens))]
        heads, below = heads.take(reading.heading, axis=1), 1 + index - reading.heading
        section = np.array([*heads, 1 / below, np.log(below), heads[0] / np.sqrt(below)])
        return [*rows, section * (reading.heading >= 0)]

    def _wording(self) -> tuple[np.ndarray, np.ndarray]:
        """Means over each sentence's unigrams and bigrams, and apart, what it says as a heading."""
        grams, known, reading = self._grams, self._known, self.reading
        elsewhere, recurs = (reading.spread - 1) / max(reading.documents - 1, 1), grams.holders > 1
        values = [known.rate, known.cue, known.rarity, self._log_count, elsewhere, reading.stop]
        values += [reading.in_title, self._is_number[grams.left], self._is_name[grams.left], recurs]
        debuts = np.array([grams.debuts(), grams.debuts(recurs)])
        means = np.concatenate([grams.sums(known.heads, *values), debuts]) / grams.distinct
        return means[1:], means[0]

    def _punctuation(self) -> list[np.ndarray]:
        reading = self.reading
        quoted = np.array([text[0] in MARKS[QUOTE] for text in reading.texts])
        return [np.log1p(reading.marks), quoted, reading.characters / self._grams.sizes]

    @cached_property
    def _query(self) -> np.ndarray:
        """The match with the query of the passage round each sentence, then of the sentence."""
        grams, match = self._grams, self.reading.source.relevance
        if match is None:
            return np.zeros((len(_QUERY_REACHES) + 3, grams.sentences))
        rare = self._weight * np.log((grams.sentences + 1) / grams.holders)
        asked = relative(grams.sums(self.reading.in_query * rare)[0])
        near = [relative(around(match + asked[1], reach)) for reach in _QUERY_REACHES]
        return np.array([*near, *asked, match])

    def _cosines_to(self, *values: np.ndarray) -> np.ndarray:
        """Values × 2 × sentences: the cosine to a vector over the grams, weighted by rarity."""
        grams, vectors = self._grams, np.array(values) * self._weight
        sums = grams.sums(self._weight**2, *(vectors * self._weight))
        norms = np.sqrt(grams.per_kind(vectors**2))[:, :, None] + 1e-6
        return sums[1:] / ((np.sqrt(sums[0]) + 1e-6) * norms)

    def _log_total(self, sentences: np.ndarray) -> np.ndarray:
        return np.log(self._grams.total(sentences) + 1e-6)
