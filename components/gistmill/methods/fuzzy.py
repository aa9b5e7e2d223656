"""Fuzzy sets of topic terms (Ha Nguyen Thi Thu and Nguyen Thien Luan, 2010)."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gistmill.length import Length
from gistmill.methods.base import Method, Training
from gistmill.methods.lazy_sources import records_of
from gistmill.methods.privacy import MIN_STORIES, shared_terms
from gistmill.mmr import mmr_offer, mmr_parameters
from gistmill.parameters import Float, Params
from gistmill.record import Record
from gistmill.selection import Offer
from gistmill.source import Source
from gistmill.text.words import tokenize

_WEIGHTS = ("a1", "a2", "a3", "a4")
_MAX_TERMS_PER_TOPIC = 50_000
_FILE = "topics.json"


class Fuzzy(Method[np.ndarray]):
    """F = a1 · Σμ_T / max Σμ_T + a2 · Σμ_C / max Σμ_C + a3 · length + a4 · position.

    μ_T(t) is the share of the topic's documents that have term t, and μ_C(t) is t's relative
    frequency in the input; both are summed over the sentence's terms. Length is relative to the
    longest sentence's. Position is 1 for a document's first and last sentence.
    """

    parameters = {**dict.fromkeys(_WEIGHTS, Float(0.25, 0.0, 1.0)), **mmr_parameters()}
    length = Length("ratio", 0.2)
    word_list = _FILE

    def __init__(self, params: Params | None = None) -> None:
        super().__init__(params)
        self._set_topics({})

    def _set_topics(self, topics: dict[str, dict[str, float]]) -> None:
        self.topics = topics
        self._norms = {name: math.hypot(*terms.values()) or 1.0 for name, terms in topics.items()}

    def fit(self, training: Training) -> None:
        """A term of a single story is dropped, and a topic of a single story counts as none."""
        kept_terms, kept_topics = shared_terms(training.train), _shared_topics(training.train)
        document_frequency: defaultdict[str, Counter[str]] = defaultdict(Counter)
        document_counts: Counter[str] = Counter()
        for source in training.train:
            topic = _topic(source.record) if _topic(source.record) in kept_topics else ""
            documents: defaultdict[int, dict[str, None]] = defaultdict(dict)
            for sentence in source.sentences:
                terms = filter(kept_terms.__contains__, source.language.terms(sentence.tokens))
                documents[sentence.document].update(dict.fromkeys(terms))
            for distinct in documents.values():
                document_frequency[topic].update(distinct.keys())
            document_counts[topic] += len(documents)
        memberships = {
            topic: {
                term: n / document_counts[topic]
                for term, n in counts.most_common(_MAX_TERMS_PER_TOPIC)
            }
            for topic, counts in document_frequency.items()
        }
        self._set_topics(memberships)

    def topic_of(self, source: Source) -> str | None:
        """The record's own topic if it is known, or else the one whose term set fits best."""
        if len(self.topics) <= 1:
            return next(iter(self.topics), None)
        if source.record.topic and _topic(source.record) in self.topics:
            return _topic(source.record)

        def cosine(topic: str) -> float:
            members = self.topics[topic]
            return sum(members.get(term, 0.0) for term in source.vocabulary) / self._norms[topic]

        return max(self.topics, key=cosine)

    def analyse(self, sources: Sequence[Source]) -> list[np.ndarray]:
        return [self._features(source) for source in sources]

    def _features(self, source: Source) -> np.ndarray:
        """(sentences, 4): the topic, document, length and position scores, from 0 to 1."""
        members = self.topics.get(self.topic_of(source) or "", {})
        in_topic = np.array([members.get(term, 0.0) for term in source.vocabulary])
        features = np.column_stack(
            [
                source.term_counts.dot(in_topic),
                source.term_counts.dot(source.term_counts.totals),
                [len(sentence.tokens) for sentence in source.sentences],
                source.is_first_or_last,
            ]
        )
        return features / np.maximum(features.max(axis=0), 1e-12)

    @classmethod
    def offer(
        cls, source: Source, analysis: np.ndarray, params: Params, length: Length | None
    ) -> Offer:
        return mmr_offer(source, analysis @ [params[name] for name in _WEIGHTS], params)

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(self.topics, ensure_ascii=False), "utf-8")

    def load(self, folder: Path) -> None:
        self._set_topics(json.loads((folder / _FILE).read_bytes()))


def _topic(record: Record) -> str:
    return " ".join(tokenize(record.topic or ""))


def _shared_topics(sources: Sequence[Source]) -> set[str]:
    pairs = {(_topic(record), record.text_key) for record in records_of(sources) if record.topic}
    stories = Counter(topic for topic, _ in pairs)
    return {topic for topic, count in stories.items() if count >= MIN_STORIES}
