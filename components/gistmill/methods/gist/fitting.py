"""Trains `gist`: the lexicon, then the sentence network, then the gram network and the size.

Each step learns from what the steps before it say of texts that they haven't seen, as they will
in use. So texts are dealt into folds, and each is read by an out-of-fold lexicon and rated by an
out-of-fold member of the sentence network.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from gistmill.methods.gist.facts import TextFacts
from gistmill.methods.gist.features.grams import gram_features
from gistmill.methods.gist.features.names import feature_names
from gistmill.methods.gist.features.ratings import Ratings
from gistmill.methods.gist.features.sentences import sentence_features
from gistmill.methods.gist.features.size import size_features
from gistmill.methods.gist.features.statistics import TextStatistics
from gistmill.methods.gist.features.table import as_table
from gistmill.methods.gist.forecast import FIRST
from gistmill.methods.gist.formula import formula_forecast
from gistmill.methods.gist.lexicon import Lexicon
from gistmill.methods.gist.lexicon_counts import LexiconCounts
from gistmill.methods.gist.model import Model
from gistmill.methods.gist.network import Network
from gistmill.methods.gist.optimizer import NetworkConfig, TrainingRows, train
from gistmill.methods.gist.targets import Targets
from gistmill.methods.privacy import own_documents
from gistmill.source import Source

_FOLDS = 5
_SENTENCE_NETWORK = NetworkConfig(
    hidden=(48,),
    members=_FOLDS,
    batch_size=128,
    epochs=6,
    fewest_steps=250,
    most_steps=6000,
    weight_decay=0.6,
    dropout=0.15,
)
_GRAM_NETWORK = NetworkConfig(
    hidden=(32, 16),
    members=1,
    batch_size=512,
    epochs=3,
    fewest_steps=400,
    most_steps=20_000,
    weight_decay=0.5,
    dropout=0.05,
)
NETWORK_TOKENS = 5_000_000  # the networks learn from a sample of this size; the lexicon from all
_HIDDEN_TITLES = 0.1  # the share that training hides, because users may give none
_FEWEST_QUERIES = 20  # to learn what a query means
_RIDGE_PENALTY = 5.0


@dataclass(frozen=True)
class _Example:
    source: Source
    fold: int
    weight: float  # the records of one story count as one in the lexicon
    use_title: bool
    own_documents: set[int]  # those that no earlier record holds


def fit(sources: Sequence[Source], seed: int) -> Model:
    """Learns from `sources`, which all have references. `seed` decides every random choice."""
    random = np.random.default_rng(seed)
    examples = _shuffled_examples(sources, random)
    lexicon, out_of_fold = _fit_lexicons(examples)
    names = feature_names()

    examples = _network_sample(examples)
    texts = _texts(examples, out_of_fold)
    sentence_network, ratings = _fit_sentence_network(examples, texts, names.sentence, seed)

    gram_rows, size_rows, log_sizes = [], [], []
    for (text, targets), rating in zip(_texts(examples, out_of_fold), ratings, strict=True):
        inputs = as_table(gram_features(text, rating), names.gram, len(text.grams))
        gram_rows.append(_sampled_gram_rows(inputs, text.facts, targets, random))
        features = size_features(text, rating)
        size_rows.append([features[name] for name in names.size])
        log_sizes.append(np.log(targets.reference_tokens))

    return Model(
        feature_names=names,
        lexicon=lexicon,
        sentence_network=sentence_network,
        gram_network=train(TrainingRows.joined(gram_rows), _GRAM_NETWORK, seed),
        size_coefficients=_ridge_regression(np.array(size_rows), np.array(log_sizes)),
        knows_queries=sum(bool(e.source.record.query) for e in examples) >= _FEWEST_QUERIES,
    )


def _shuffled_examples(sources: Sequence[Source], random: np.random.Generator) -> list[_Example]:
    """The records of one story share a fold."""
    keys = [source.record.story_key for source in sources]
    copies = Counter(keys)
    folds = {key: number % _FOLDS for number, key in enumerate(sorted(copies))}
    own = own_documents(source.record for source in sources)
    return [
        _Example(
            source=sources[index],
            fold=folds[keys[index]],
            weight=1 / copies[keys[index]],
            use_title=random.random() > _HIDDEN_TITLES,
            own_documents=own[index],
        )
        for index in random.permutation(len(sources))
    ]


def _fit_lexicons(examples: Sequence[_Example]) -> tuple[Lexicon, list[Lexicon]]:
    """The lexicon of all texts, and for each fold, the lexicon of the other folds."""
    folds = [
        LexiconCounts.total(
            LexiconCounts.of(TextFacts(example.source), example.weight, example.own_documents)
            for example in examples
            if example.fold == fold
        )
        for fold in range(_FOLDS)
    ]
    whole = LexiconCounts.total(folds)
    return whole.lexicon(), [whole.without(fold).lexicon() for fold in folds]


def _network_sample(examples: list[_Example]) -> list[_Example]:
    """The first examples, up to NETWORK_TOKENS."""
    tokens = np.cumsum([sum(len(s.tokens) for s in e.source.sentences) for e in examples])
    return examples[: 1 + np.searchsorted(tokens, NETWORK_TOKENS)]


def _texts(
    examples: Sequence[_Example], out_of_fold: Sequence[Lexicon]
) -> Iterator[tuple[TextStatistics, Targets]]:
    """Made afresh for each network, because they are quick to make and large to keep."""
    for example in examples:
        facts = TextFacts(example.source, use_title=example.use_title)
        yield TextStatistics(facts, out_of_fold[example.fold]), Targets(facts)


def _fit_sentence_network(
    examples: Sequence[_Example],
    texts: Iterable[tuple[TextStatistics, Targets]],
    names: Sequence[str],
    seed: int,
) -> tuple[Network, list[Ratings]]:
    """A member for each fold, and each example's ratings by the member that didn't see it."""
    parts = [
        targets.sentence_rows(as_table(sentence_features(text), names, text.grams.sentence_count))
        for text, targets in texts
    ]
    folds = np.repeat([e.fold for e in examples], [len(e.source) for e in examples])  # of each row
    # With one text alone, there is nothing to leave out.
    member_rows = [np.flatnonzero((folds != fold) | (np.ptp(folds) == 0)) for fold in range(_FOLDS)]
    network = train(TrainingRows.joined(parts), _SENTENCE_NETWORK, seed, member_rows)
    return network, [
        Ratings(network.member_logits(part.inputs)[example.fold].copy())
        for part, example in zip(parts, examples, strict=True)
    ]


def _sampled_gram_rows(
    inputs: np.ndarray, facts: TextFacts, targets: Targets, random: np.random.Generator
) -> TrainingRows:
    """Most grams are plainly absent and teach little, so a few stand for them, with more weight."""
    if_absent = np.clip(3 * formula_forecast(facts).chances[:, FIRST], 0.1, 1.0)
    keep_chance = np.where(targets.in_reference > 0, 1.0, if_absent)
    kept = np.flatnonzero(random.random(len(keep_chance)) < keep_chance)
    rows = targets.gram_rows(inputs, kept, weights=1 / keep_chance)
    return replace(rows, inputs=rows.inputs.astype(np.float16))  # half the memory


def _ridge_regression(inputs: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The weights, and then the intercept, that predict `target` from `inputs` (rows × inputs)."""
    means = inputs.mean(axis=0)
    centred = inputs - means
    penalty = np.diag(_RIDGE_PENALTY * (centred.var(axis=0) + 0.1))
    weights = np.linalg.solve(centred.T @ centred + penalty, centred.T @ (target - target.mean()))
    return np.append(weights, target.mean() - means @ weights)
