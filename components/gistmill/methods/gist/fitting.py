"""Trains `gist`: the lexicon, then the sentence network, then the gram network.

Each step learns from what the steps before it say of texts that they haven't seen, as they will
in use. So texts are dealt into folds, with a lexicon and a sentence network that lack each fold.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gistmill.methods.gist.answers import Answers
from gistmill.methods.gist.features import Features
from gistmill.methods.gist.forecast import by_formula
from gistmill.methods.gist.lexicon import Lexicon, Tally
from gistmill.methods.gist.model import Model
from gistmill.methods.gist.network import Network, Recipe, Rows, train
from gistmill.methods.gist.reading import Reading
from gistmill.methods.privacy import own_documents
from gistmill.source import Source

_FOLDS = 5
_SENTENCES = Recipe((48,), _FOLDS, batch=128, epochs=6, steps=(250, 6000), decay=0.6, dropout=0.15)
_GRAMS = Recipe((64, 32), 1, batch=512, epochs=3, steps=(400, 20_000), decay=0.5, dropout=0.05)
NETWORK_TOKENS = 5_000_000  # the networks learn from a sample of this size; the lexicon from all
_UNTITLED = 0.1  # the share of titles that are hidden
_FEWEST_QUERIES = 20  # to learn what a query means
_RIDGE = 5.0


@dataclass(frozen=True)
class _Example:
    source: Source
    fold: int
    weight: float  # copies of one text count as one in the lexicon
    titled: bool
    own: set[int]  # its documents that no earlier record holds


def fit(sources: Sequence[Source], seed: int) -> Model:
    random = np.random.default_rng(seed)
    examples = _examples(sources, random)
    lexicon, lacking = _lexicons(examples)
    tokens = np.cumsum([sum(len(s.tokens) for s in e.source.sentences) for e in examples])
    examples = examples[: 1 + np.searchsorted(tokens, NETWORK_TOKENS)]

    def lessons() -> Iterator[tuple[Features, Answers]]:
        # Made afresh for each network, because they are quick to make and large to keep.
        for example in examples:
            reading = Reading(example.source, titled=example.titled)
            yield Features(reading, lacking[example.fold]), Answers(reading)

    sentences, ratings = _sentence_network(examples, lessons(), seed)
    parts, sizes = [], []
    for (features, answers), rating in zip(lessons(), ratings, strict=True):
        share = _sampling(features.reading, answers)
        kept = np.flatnonzero(random.random(len(share)) < share)
        parts.append(answers.gram_rows(features.grams(rating), kept, 1 / share))
        sizes.append([*features.size(rating), np.log(answers.size)])
    queries = sum(bool(example.source.record.query) for example in examples)
    grams = train(Rows.joined(parts), _GRAMS, seed)
    return Model(lexicon, sentences, grams, _ridge(np.array(sizes)), queries >= _FEWEST_QUERIES)


def _examples(sources: Sequence[Source], random: np.random.Generator) -> list[_Example]:
    """In random order. Copies of one text share a fold."""
    keys = [source.record.text_key for source in sources]
    copies = Counter(keys)
    folds = {key: number % _FOLDS for number, key in enumerate(sorted(copies))}
    own = own_documents(source.record for source in sources)
    return [
        _Example(
            sources[i], folds[keys[i]], 1 / copies[keys[i]], random.random() > _UNTITLED, own[i]
        )
        for i in random.permutation(len(sources))
    ]


def _lexicons(examples: Sequence[_Example]) -> tuple[Lexicon, list[Lexicon]]:
    """The lexicon of all texts, and one that lacks each fold."""
    folds = [
        Tally.total(
            Tally.of(Reading(e.source), e.weight, e.own) for e in examples if e.fold == fold
        )
        for fold in range(_FOLDS)
    ]
    whole = Tally.total(folds)
    return whole.lexicon(), [whole.without(fold).lexicon() for fold in folds]


def _sentence_network(
    examples: Sequence[_Example], lessons: Iterator[tuple[Features, Answers]], seed: int
) -> tuple[Network, list[np.ndarray]]:
    """A member for each fold, and each example's ratings by the member that didn't see it."""
    parts = [answers.sentence_rows(features.sentences()) for features, answers in lessons]
    folds = np.repeat([e.fold for e in examples], [len(e.source) for e in examples])
    # With one text alone, there is nothing to leave out.
    shares = [np.flatnonzero((folds != fold) | (np.ptp(folds) == 0)) for fold in range(_FOLDS)]
    network = train(Rows.joined(parts), _SENTENCES, seed, shares)
    pairs = zip(parts, examples, strict=True)
    return network, [network.logits(part.inputs)[example.fold].copy() for part, example in pairs]


def _sampling(reading: Reading, answers: Answers) -> np.ndarray:
    """Each gram's chance of becoming a row. Most are plainly absent, and teach little."""
    likely = np.clip(3 * by_formula(reading).chances[:, 0], 0.1, 1.0)
    return np.where(answers.held > 0, 1.0, likely)


def _ridge(table: np.ndarray) -> np.ndarray:
    """Weights and a constant that predict the last column from the others."""
    means = table.mean(axis=0)
    inputs, target = (table - means)[:, :-1], (table - means)[:, -1]
    penalty = np.diag(_RIDGE * (inputs.var(axis=0) + 0.1))
    weights = np.linalg.solve(inputs.T @ inputs + penalty, inputs.T @ target)
    return np.append(weights, means[-1] - means[:-1] @ weights)
