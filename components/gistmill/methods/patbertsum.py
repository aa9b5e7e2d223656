"""PatBertSum: BertSum for long patents."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import TYPE_CHECKING

import numpy as np

from gistmill.length import Length
from gistmill.methods.profiles import fit_settings
from gistmill.methods.supervised import Supervised
from gistmill.mmr import mmr_offer, mmr_parameters
from gistmill.numeric.sigmoid import sigmoid
from gistmill.parameters import Float, Parameter, Params
from gistmill.selection import Offer
from gistmill.source import Source
from gistmill.text.passage import Passage
from gistmill.text.patents import invention_section

if TYPE_CHECKING:
    from gistmill.neural.encoder import Encoder
    from gistmill.neural.scorer import SentenceScorer

_HEAD_TOKENS, _TAIL_TOKENS, _MAX_TOKENS = 128, 328, 510
_MIN_WORDS = 4
_END_SENTENCES = 24  # at each end of a section; they usually fill the token limit


class PatBertSum(Supervised[np.ndarray]):
    """Score = σ(α · content + β · length + γ · position), in the section on the invention.

    Content is BertSum's logit for the section's head and tail. Length is 1 at the median, and
    position at both ends. The paper's ablations are the switches `head_tail` and `structure`.
    """

    parameters = {
        **fit_settings(profile="cpu", section=True, head_tail=True),
        **fit_settings(encoder="google-bert/bert-base-multilingual-cased", depth=0, pooling="mean"),
        **fit_settings(width=96, most_passages=2000),
        **fit_settings(
            epochs=20, most_steps=1000, batch=4, accumulate=3, warmup=1000, patience=4, keep=3
        ),
        **fit_settings(learning_rate=1e-3, encoder_rate=0.0),
        "structure": Parameter(True),
        "alpha": Float(0.7, 0.0, 1.0),
        "beta": Float(0.2, 0.0, 1.0),
        "gamma": Float(0.1, 0.0, 1.0),
        **mmr_parameters(mmr_lambda=1.0, threshold=1.0),
    }
    gpu_profile = {
        "encoder": "hfl/chinese-bert-wwm-ext",
        "pooling": "cls",
        "width": 0,
        "most_passages": 0,
        "most_steps": 42_000,
        "batch": 1,
        "learning_rate": 6e-5,
        "encoder_rate": 6e-5,
    }
    oracle_metrics = ("rouge1", "rouge2")
    length = Length("words", 300)

    def build(self, encoder: "Encoder") -> "SentenceScorer":
        from gistmill.neural.bertsum import BertSum

        return BertSum(encoder, self.params)

    def sections(self, source: Source) -> Iterator[list[int]]:
        """Each document's sentences on the invention, without the very short ones."""
        for _, group in groupby(enumerate(source.sentences), lambda pair: pair[1].document):
            indices, sentences = zip(*group, strict=True)
            if self.params["section"]:
                section = invention_section([sentence.text for sentence in sentences])
                indices = indices[section.start : section.stop]
            yield [i for i in indices if source.word_counts[i] >= _MIN_WORDS] or [*indices]

    def passages(self, source: Source, encoder: "Encoder") -> list[Passage]:
        """For each document, as much of its section's head and tail as the encoder can read."""
        return [self._passage(source, section, encoder) for section in self.sections(source)]

    def _passage(self, source: Source, section: list[int], encoder: "Encoder") -> Passage:
        head = limit = min(_MAX_TOKENS, encoder.longest)
        if self.params["head_tail"]:
            head = limit * _HEAD_TOKENS // (_HEAD_TOKENS + _TAIL_TOKENS)
        longest = min(_HEAD_TOKENS, limit)  # so that one long sentence leaves room for others
        # Only the two ends are tokenized: a few sentences, and more if those fall short.
        for count in (_END_SENTENCES, limit):
            ends = section[:count] + section[count:][-count:]
            tokens = encoder.tokenize([source.sentences[i].text for i in ends], longest)
            shorter_end = min(sum(map(len, end)) for end in (tokens[:count], tokens[-count:]))
            if shorter_end > limit or ends == section:
                break
        kept = head_and_tail([*map(len, tokens)], head, limit)
        return Passage([ends[n] for n in kept], [tokens[n] for n in kept])

    def analyse(self, sources: Sequence[Source]) -> list[np.ndarray]:
        """For each source, (sentences, 4): content, length, position, and 1 in the section.

        Content is NaN for a sentence that wasn't read. Untrained, it is 0 all over the section.
        """
        contents = self.logits(sources) if self.network else [None] * len(sources)
        analyses = []
        for source, content in zip(sources, contents, strict=True):
            length, position, inside = np.zeros((3, len(source)))
            for section in self.sections(source):
                words = source.word_counts[section]
                ratio = words / np.median(words)
                length[section] = np.minimum(ratio, 1 / ratio)
                position[section] = np.abs(np.linspace(-1, 1, len(section)))
                inside[section] = 1
            read = np.where(inside, 0.0, np.nan) if content is None else content
            analyses.append(np.column_stack([read, length, position, inside]))
        return analyses

    @classmethod
    def offer(
        cls, source: Source, analysis: np.ndarray, params: Params, length: Length | None
    ) -> Offer:
        weights = [params[name] for name in ("alpha", "beta", "gamma")]
        features, in_section = analysis[:, :3], analysis[:, 3]
        total = features @ weights if params["structure"] else features[:, 0]
        scores, unread = sigmoid(total), np.isnan(total)
        # Sentences that weren't read follow, in order: the section's, then the others. Each gets a
        # fraction of the lowest score, which 2.01 keeps under 1.
        fraction = (in_section + np.linspace(1, 0, len(source))) / 2.01
        scores = np.where(unread, np.nanmin(scores) * fraction, scores)
        return mmr_offer(source, scores, params)


def head_and_tail(token_counts: Sequence[int], head: int, limit: int) -> list[int]:
    """The indices of the first sentences within `head` tokens, then of the last within `limit`."""
    first = max(sum(total <= head for total in accumulate(token_counts)), 1)
    left = limit - sum(token_counts[:first]) if head < limit else 0
    last = sum(total <= left for total in accumulate(reversed(token_counts[first:])))
    return [*range(first), *range(len(token_counts) - last, len(token_counts))]
