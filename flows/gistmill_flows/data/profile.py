"""A profile of a model's training data: its languages, lengths and words. Drift is from this."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import Self

from gistmill.methods.privacy import MIN_STORIES, own_documents
from gistmill.record import Record
from gistmill.text.languages import detect_language
from gistmill.text.markup import plain_text
from gistmill.text.words import tokenize

SAMPLE_RECORDS = 300  # of a batch, or of the validation split

_TRAINING_RECORDS = 2000
_OPENING = 20_000  # characters of a record that are read for its words


@dataclass(frozen=True)
class Excerpt:
    """As much of a record as a profile needs."""

    language: str | None
    characters: int  # in the whole record
    opening: str

    @classmethod
    def of(cls, record: Record) -> Self:
        texts = [*map(plain_text, record.documents)]
        opening = " ".join(text[:_OPENING] for text in texts)[:_OPENING]
        return cls(record.language, sum(map(len, texts)), opening)

    @property
    def words(self) -> list[str]:
        return [token for token in tokenize(self.opening) if token.isalpha()]


@dataclass(frozen=True)
class Profile:
    """Each model version stores one, as JSON."""

    languages: dict[str, float]  # the share of records in each
    characters: float  # the median length
    unseen: float  # the share of words outside `vocabulary` that is usual, measured on validation
    vocabulary: list[str]


def training_profile(train: Sequence[Record], validation: Sequence[Record]) -> Profile:
    """For privacy, a word that only one story has stays out of the vocabulary."""
    sample = train[:_TRAINING_RECORDS]
    excerpts = [*map(Excerpt.of, sample)]
    story_frequency: Counter[str] = Counter()
    for record, own in zip(sample, own_documents(sample), strict=True):
        story = Record(tuple(record.documents[number] for number in sorted(own)))
        story_frequency.update(set(Excerpt.of(story).words))
    vocabulary = {word for word, count in story_frequency.items() if count >= MIN_STORIES}
    held_out = [*map(Excerpt.of, validation[:SAMPLE_RECORDS])]
    return Profile(
        languages=language_shares(excerpts),
        characters=median_length(excerpts),
        unseen=unseen_share(held_out, vocabulary),
        vocabulary=sorted(vocabulary),
    )


def language_shares(excerpts: Sequence[Excerpt]) -> dict[str, float]:
    counts = Counter(each.language or detect_language([each.opening]) for each in excerpts)
    return {code: count / len(excerpts) for code, count in counts.items()}


def median_length(excerpts: Sequence[Excerpt]) -> float:
    return median(each.characters for each in excerpts)


def unseen_share(excerpts: Sequence[Excerpt], vocabulary: set[str]) -> float:
    """The mean share of a record's words that are not in the vocabulary."""
    texts = [words for each in excerpts if (words := each.words)]
    return fmean([sum(w not in vocabulary for w in words) / len(words) for words in texts] or [0])
