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
from gistmill.methods.gist.features.names import feature_names
from gistmill.methods.gist.features.ratings import Ratings
from gistmill.methods.gist.features.statistics import TextStatistics
from gistmill.methods.gist.features.table import FeatureNames
from gistmill.methods.gist.forecast import FIRST
from gistmill.methods.gist.formula import formula_forecast
from gistmill.methods.gist.lexicon import Lexicon
from gistmill.methods.gist.lexicon_counts import LexiconCounts
from gistmill.methods.gist.model import Model, gram_table, sentence_table, size_row
from gistmill.methods.gist.network import Network
from gistmill.methods.gist.optimizer import NetworkConfig, TrainingRows, train
from gistmill.methods.gist.targets import Targets
from gistmill.methods.lazy_sources import keys_of, records_of
from gistmill.methods.privacy import own_documents
from gistmill.source import Source

FEWEST_RECORDS = 15  # with fewer, the formula does better than what can be learned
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
# The sizes of two samples, past which the score doesn't rise.
LEXICON_RECORDS = 20_000
NETWORK_TOKENS = 5_000_000
_HIDDEN_TITLES = 0.1  # the share that training hides, because users may give none
_FEWEST_QUERIES = 20  # to learn what a query means
_RIDGE_PENALTY = 5.0


@dataclass(frozen=True)
class Example:
    """How one training record is used."""

    index: int  # among the sources
    fold: int
    weight: float  # the records of one story count as one in the lexicon
    use_title: bool

    def facts(self, sources: Sequence[Source]) -> TextFacts:
        return TextFacts(sources[self.index], use_title=self.use_title)


@dataclass(frozen=True)
class Fitted:
    """A model, and what is needed to learn more from its mistakes."""

    model: Model
    examples: list[Example]  # in random order
    out_of_fold: list[Model]  # for each fold, with the lexicon and the member that didn't see it


def fit(sources: Sequence[Source], seed: int) -> Fitted | None:
    """Learns from the `sources` that have references, if there are enough of them.

    `seed` decides every random choice.
    """
    random = np.random.default_rng(seed)
    records, keys = records_of(sources), keys_of(sources)
    story_keys = {index: each.story_key for index, each in enumerate(keys) if each.has_references}
    if len(story_keys) < FEWEST_RECORDS:
        return None
    examples = _shuffled_examples(story_keys, random)
    sample = _network_sample(examples, sources)
    lexicon, out_of_fold = _fit_lexicons(examples[:LEXICON_RECORDS], sources)
    names = feature_names()

    def texts() -> Iterator[tuple[TextStatistics, Targets]]:
        """Made afresh for each network, because they are quick to make and large to keep."""
        for example in sample:
            facts = example.facts(sources)
            yield TextStatistics(facts, out_of_fold[example.fold]), Targets(facts)

    sentence_network, ratings = _fit_sentence_network(sample, texts(), names, seed)

    size_rows, log_sizes = [], []

    def gram_rows() -> Iterator[TrainingRows]:
        """The same pass fills `size_rows` and `log_sizes`."""
        for (text, targets), rating in zip(texts(), ratings, strict=True):
            size_rows.append(size_row(text, rating, names))
            log_sizes.append(np.log(targets.reference_tokens))
            yield _sampled_gram_rows(gram_table(text, rating, names), text.facts, targets, random)

    gram_network = train(TrainingRows.joined(gram_rows()), _GRAM_NETWORK, seed)
    model = Model(
        feature_names=names,
        lexicon=lexicon,
        sentence_network=sentence_network,
        gram_network=gram_network,
        size_coefficients=_ridge_regression(np.array(size_rows), np.array(log_sizes)),
        knows_queries=sum(bool(records[e.index].query) for e in sample) >= _FEWEST_QUERIES,
    )
    fold_models = [
        replace(model, lexicon=out_of_fold[fold], sentence_network=sentence_network.member(fold))
        for fold in range(_FOLDS)
    ]
    return Fitted(model, examples, fold_models)


def _shuffled_examples(story_keys: dict[int, str], random: np.random.Generator) -> list[Example]:
    """`story_keys` are by index among the sources. The records of one story share a fold."""
    indices, keys = [*story_keys], [*story_keys.values()]
    copies = Counter(keys)
    folds = {key: number % _FOLDS for number, key in enumerate(sorted(copies))}
    return [
        Example(
            index=indices[number],
            fold=folds[keys[number]],
            weight=1 / copies[keys[number]],
            use_title=random.random() > _HIDDEN_TITLES,
        )
        for number in random.permutation(len(keys))
    ]


def _network_sample(examples: list[Example], sources: Sequence[Source]) -> list[Example]:
    """The first examples, up to NETWORK_TOKENS."""
    tokens = 0
    for count, example in enumerate(examples, 1):
        tokens += sum(len(sentence.tokens) for sentence in sources[example.index].sentences)
        if tokens >= NETWORK_TOKENS:
            return examples[:count]
    return examples


def _fit_lexicons(
    examples: Sequence[Example], sources: Sequence[Source]
) -> tuple[Lexicon, list[Lexicon]]:
    """The lexicon of all texts, and for each fold, the lexicon of the other folds."""
    records, indices = records_of(sources), sorted(example.index for example in examples)
    own = dict(zip(indices, own_documents(records[index] for index in indices), strict=True))
    folds = [
        LexiconCounts.total(
            LexiconCounts.of(TextFacts(sources[e.index]), e.weight, own[e.index])
            for e in examples
            if e.fold == fold
        )
        for fold in range(_FOLDS)
    ]
    whole = LexiconCounts.total(folds)
    return whole.lexicon(), [whole.without(fold).lexicon() for fold in folds]


def _fit_sentence_network(
    examples: Sequence[Example],
    texts: Iterable[tuple[TextStatistics, Targets]],
    names: FeatureNames,
    seed: int,
) -> tuple[Network, list[Ratings]]:
    """A member for each fold, and each example's ratings by the member that didn't see it."""
    parts = [targets.sentence_rows(sentence_table(text, names)) for text, targets in texts]
    folds = np.repeat([e.fold for e in examples], [len(p.inputs) for p in parts])  # of each row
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
