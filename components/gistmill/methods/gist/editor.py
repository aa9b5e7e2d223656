"""The rules that make `gist`'s summary stand alone, applied to one text at one length."""

from collections.abc import Callable, Collection, Iterable, Iterator

import numpy as np

from gistmill.editing.clauses import trimmed
from gistmill.editing.slices import Slice
from gistmill.length import Length
from gistmill.selection import budget_of
from gistmill.source import Source

_MOST_TRIMS = 5  # of the best sentences that are too long, besides the leads


class Editor:
    """Says which sentences of `source` may be picked, and trims them for `length`.

    Unless `readable`, any sentence may be picked, and none is trimmed.

    Attributes:
        leads: The sentences that may hold the main news. There are none if there is a query.
        trims: By its index, the part to take of each sentence that isn't taken whole.
        is_last_resort: Set when no good sentence fits. Then one may dangle, and all are trimmed.
    """

    def __init__(self, source: Source, length: Length | None, *, readable: bool) -> None:
        self._source, self._readability, self.readable = source, source.readability, readable
        self.budget = budget_of(source, length)
        self._may_trim = readable and length is not None and length.is_strict
        self.leads = source.leads if readable else []
        self.is_one_article = bool(self.leads) and len(source.record.documents) == 1
        self.trims: dict[int, Slice] = {}
        self.is_last_resort = False

    def allows(self, index: int, picked: Collection[int]) -> bool:
        if self.is_last_resort and not picked:
            return not self._readability.flaw(index)
        return not self.readable or self._readability.reads_well(index, picked)

    def openers(self, indices: Iterable[int]) -> list[int]:
        """Of these sentences, each document's first that stands alone."""
        first: dict[int, int] = {}
        for index in indices:
            document = self._source.sentences[index].document
            if document not in first and self.allows(index, ()):
                first[document] = index
        return [*first.values()]

    def fit(self, indices: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each of these sentences, its size and the share of it that is kept.

        The best of those that are too long for the budget are trimmed, if they can be.
        """
        sizes, shares = np.zeros(len(indices)), np.ones(len(indices))
        if self.budget.limit == np.inf:
            return sizes, shares
        sentences = [self._source.sentences[index] for index in indices]
        sizes[:] = [self.budget.size(sentence, Slice(0)) for sentence in sentences]
        [too_long] = np.nonzero((sizes > self.budget.limit) & self._may_trim)
        best = too_long[np.argsort(-scores[indices[too_long]], kind="stable")]
        best = best if self.is_last_resort else best[:_MOST_TRIMS]
        for number in {*best, *too_long[np.isin(indices[too_long], self.leads)]}:
            index, sentence = int(indices[number]), sentences[number]
            if part := trimmed(sentence, self._without_connective(index), self.budget):
                self.trims[index] = part
                shares[number] = self.budget.size(sentence, part) / sizes[number]
                sizes[number] *= shares[number]
        return sizes.round(), shares

    def finish(self, picked: Collection[int]) -> None:
        """Trims "However," and the like from each sentence that follows no picked one."""
        for index in picked:
            self._trim_connective(index, picked)

    def cut_lead(self, ranked: Iterable[int]) -> list[int]:
        """For when no good sentence fits: a lead with an ellipsis says more than a scrap does."""
        candidates = (index for index in (*self.leads, *ranked) if self.allows(index, ()))
        if not self._may_trim or (index := next(candidates, None)) is None:
            return []
        sentence, whole = self._source.sentences[index], self._without_connective(index)
        fits = self.budget.size(sentence, whole) <= self.budget.limit
        self.trims[index] = whole if fits else self.budget.cut(sentence, whole)
        return [index]

    def filtered(
        self, order: Iterable[int], taken: Callable[[int], None] | None = None
    ) -> tuple[Iterator[int], Callable[[int], None]]:
        """An `Offer`'s order and its `taken`, in which a sentence waits for those that it needs."""
        picked: set[int] = set()

        def on_taken(index: int) -> None:
            picked.add(index)
            if taken:
                taken(index)

        def allowed() -> Iterator[int]:
            waiting: list[int] = []
            yield from each_allowed(order, waiting)
            yield from each_allowed(sorted(waiting), [])

        def each_allowed(indices: Iterable[int], refused: list[int]) -> Iterator[int]:
            for index in indices:
                if self.allows(index, picked):
                    self._trim_connective(index, picked)
                    yield index
                else:
                    refused.append(index)

        return allowed(), on_taken

    def _trim_connective(self, index: int, picked: Collection[int]) -> None:
        if self.readable and index - 1 not in picked and index not in self.trims:
            self.trims[index] = self._without_connective(index)

    def _without_connective(self, index: int) -> Slice:
        return Slice(index, self._readability.after_connective(index))
