"""What the networks see of each sentence and each gram.

A saved model depends on these columns and their order: raise `model.VERSION` when they change.
"""

from functools import cached_property

import numpy as np

from gistmill.methods.gist.lexicon import Lexicon
from gistmill.methods.gist.network import sigmoid
from gistmill.methods.gist.reading import Reading, around, latest, relative
from gistmill.methods.gist.spelling import MARKS, QUOTE, names

_QUERY_REACHES = (2, 8, 30)  # sentences


class Features:
    def __init__(self, reading: Reading, lexicon: Lexicon) -> None:
        self.reading, self._grams = reading, reading.grams
        self._known = lexicon.look_up(reading)
        self._weight = self._known.rarity * (1 - 0.8 * reading.stop)
        self._log_count = np.log(self._grams.count)
        self._log_size = np.log(self._grams.sizes)

        self._is_number = reading.words["is_number"]
        self._is_name = self._grams.among(names(reading.texts))

        self._central = self._cosines(np.log(self._grams.holders))
        self._titular = self._cosines(reading.in_title)
        scale = np.log([len(self._grams.tokens), reading.documents])
        self._whole = [*scale, reading.in_title.any()]

    def sentences(self) -> np.ndarray:
        """Sentences × features."""
        grams, known, ended = self._grams, self._known, self.reading.ended
        cues = grams.sums(known.cue[grams.gram]) / np.sqrt(grams.sizes)
        opening = self._cosines(grams.total(1 / (1.0 + self.reading.position) ** 2))
        central, titular, size = self._central, self._titular, self._log_size
        own = np.array([*central, titular[0], cues[1], size, ended])
        neighbours = np.zeros((2, *own.shape))
        neighbours[0, :, 1:], neighbours[1, :, :-1] = own[:, :-1], own[:, 1:]
        starts = grams.sizes.cumsum() - grams.sizes
        edges = grams.tokens[[starts, starts + (grams.sizes > 1), starts + grams.sizes - 1]]
        before, after = neighbours
        near = relative(central)
        rows = [*own, *before, *after, titular[1], cues[0], size - size.sum() / len(size), *opening]
        rows += [*near, *relative(titular), *(cues - cues.max(axis=1, keepdims=True))]
        rows += [around(near[0], 3), around(cues[1], 3), around(size, 5), *known.cue[edges]]
        rows += [known.rarity[edges[0]], *self._whole, *self._place(), *self._wording()]
        return _table([*rows, *self._punctuation(), *self._query], len(size))

    def grams(self, ratings: np.ndarray) -> np.ndarray:
        """Grams × features, given the sentence network's logits. A bigram has its words' too."""
        grams, known, reading = self._grams, self._known, self.reading
        words, pairs, merit = ratings.T
        precision, best = sigmoid(pairs), grams.highest(pairs)
        own = [self._log_count, known.rarity, known.rate, reading.in_title, reading.in_query]
        own += [reading.stop, best, self._log_total(precision**2)]
        own += [reading.spread / reading.documents]
        letters = np.log(reading.words["letters"], dtype=float)
        shape = [self._is_number, self._is_name, letters]
        word = np.array([*(row[: grams.unigrams] for row in own), *shape], np.float32)

        lasts = grams.starts + grams.holders - 1
        rest = [grams.is_bigram, np.log(grams.holders), grams.count == 1, np.log(reading.spread)]
        rest += [np.log1p(reading.first), 1 / (1 + reading.first)]
        rest += [grams.sentence[cells] / grams.sentences for cells in (grams.starts, lasts)]
        rest += [known.support, known.cue, known.habit, best - pairs.max()]
        rest += map(grams.highest, (words, merit, relative(self._central[0]), self._titular[0]))
        rest += map(self._log_total, (precision, sigmoid(merit)))
        rest += [grams.total(values) / grams.holders for values in (pairs, self._log_size)]
        rest += [grams.highest(self._query[0]), np.log1p(grams.total(self._query[1] ** 2))]
        rest += [*self._whole, pairs.max()]
        words = [*word.take(grams.left, axis=1), *word.take(grams.right, axis=1)]
        return _table(own + rest + words, len(grams))

    def size(self, ratings: np.ndarray) -> np.ndarray:
        """What the reference's size is predicted from."""
        grams, precision = self._grams, sigmoid(ratings[:, 1])
        shared = [precision @ grams.sizes + 1, precision**2 @ grams.sizes + 0.1]
        return np.log([len(grams.tokens), grams.sentences, self.reading.documents, *shared])

    def _place(self) -> list[np.ndarray]:
        reading, grams = self.reading, self._grams
        at, document, index = reading.position, reading.document, np.arange(grams.sentences)
        size = np.bincount(document)[document]
        rows = [np.log1p(at), 1 / (1 + at), at == 0, at == 1, at / size, 1 / (size - at)]
        rows += [np.log(size), size / size.max(), np.log1p(document), document == 0]
        rows += [document == document[-1], reading.opens, np.log1p(index - latest(reading.opens))]
        heads = grams.means([self._known.heads[grams.gram]])[0][:, reading.heading]
        below = 1 + index - reading.heading
        section = np.array([*heads, 1 / below, np.log(below), heads[0] / np.sqrt(below)])
        return [*rows, *(section * (reading.heading >= 0))]

    def _wording(self) -> np.ndarray:
        """Means over the sentence's unigrams, and over its bigrams."""
        grams, known, reading = self._grams, self._known, self.reading
        elsewhere = (reading.spread - 1) / max(reading.documents - 1, 1)
        values = [known.rate, known.cue, known.rarity, self._log_count, elsewhere, reading.stop]
        values += [reading.in_title, self._is_number[grams.left], self._is_name[grams.left]]
        recurs = (grams.holders > 1)[grams.gram]
        cells = [*(v[grams.gram] for v in values), recurs, grams.is_first, grams.is_first & recurs]
        return grams.means(cells).reshape(-1, grams.sentences)

    def _punctuation(self) -> list[np.ndarray]:
        reading = self.reading
        quoted = np.array([text[0] in MARKS[QUOTE] for text in reading.texts])
        return [*np.log1p(reading.marks), quoted, reading.characters / self._grams.sizes]

    @cached_property
    def _query(self) -> np.ndarray:
        """The match with the query of the passage round each sentence, then of the sentence."""
        grams, source = self._grams, self.reading.source
        if not source.record.query or source.relevance is None:
            return np.zeros((len(_QUERY_REACHES) + 3, grams.sentences))
        rare = self._weight * np.log((grams.sentences + 1) / grams.holders)
        asked = relative(grams.sums((self.reading.in_query * rare)[grams.gram]))
        near = [relative(around(source.relevance + asked[1], reach)) for reach in _QUERY_REACHES]
        return np.array([*near, *asked, source.relevance])

    def _cosines(self, values: np.ndarray) -> np.ndarray:
        """2 × sentences: the cosine to a vector over the grams, weighted by their rarity."""
        grams, vector = self._grams, values * self._weight
        norm = np.sqrt(grams.per_kind(vector**2))[:, None] + 1e-6
        return grams.sums((vector * self._weight)[grams.gram]) / (self._norms * norm)

    @cached_property
    def _norms(self) -> np.ndarray:
        return np.sqrt(self._grams.sums((self._weight**2)[self._grams.gram])) + 1e-6

    def _log_total(self, sentences: np.ndarray) -> np.ndarray:
        return np.log(self._grams.total(sentences) + 1e-6)


def _table(features: list[np.ndarray], size: int) -> np.ndarray:
    table = np.empty((len(features), size), np.float32)
    for number, feature in enumerate(features):
        table[number] = feature
    return table.T
