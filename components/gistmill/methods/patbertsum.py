"""PatBertSum: BertSum for long patents."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import TYPE_CHECKING

import numpy as np

from gistmill.length import Length
from gistmill.methods.supervised import Passage, Supervised, settings
from gistmill.mmr import mmr_offer, mmr_parameters
from gistmill.parameters import Float, Parameter, Params
from gistmill.selection import Offer
from gistmill.source import Source
from gistmill.text.patents import invention_section

if TYPE_CHECKING:
    from gistmill.neural.encoder import Encoder
    from gistmill.neural.reader import Reader

_HEAD, _TAIL, _MOST_TOKENS = 128, 328, 510
_FEWEST_WORDS = 4
_USUALLY_ENOUGH = 24


class PatBertSum(Supervised[np.ndarray]):
    """Score = σ(α · content + β · length + γ · position), in the section on the invention.

    Content is BertSum's logit for the section's head and tail. Length is 1 at the median, and
    position at both ends. The paper's ablations are the switches `head_tail` and `structure`.
    """

    parameters = {
        **settings(profile="cpu", section=True, head_tail=True),
        **settings(encoder="google-bert/bert-base-multilingual-cased", depth=0, pooling="mean"),
        **settings(width=96, most_passages=2000),
        **settings(
            epochs=20, most_steps=1000, batch=4, accumulate=3, warmup=1000, patience=4, keep=3
        ),
        **settings(learning_rate=1e-3, encoder_rate=0.0),
        "structure": Parameter(True),
        "alpha": Float(0.7, 0.0, 1.0),
        "beta": Float(0.2, 0.0, 1.0),
        "gamma": Float(0.1, 0.0, 1.0),
        **mmr_parameters(mmr_lambda=1.0, threshold=1.0),
    }
    paper = {
        "encoder": "hfl/chinese-bert-wwm-ext",
        "pooling": "cls",
        "width": 0,
        "most_passages": 0,
        "most_steps": 42_000,
        "batch": 1,
        "learning_rate": 6e-5,
        "encoder_rate": 6e-5,
    }
    labelled_by = ("rouge1", "rouge2")
    length = Length("words", 300)

    def build(self, encoder: "Encoder") -> "Reader":
        from gistmill.neural.bertsum import BertSum

        return BertSum(encoder, self.params)

    def sections(self, source: Source) -> Iterator[list[int]]:
        """Each document's sentences on the invention, without the very short ones."""
        for _, group in groupby(enumerate(source.sentences), lambda pair: pair[1].document):
            places, sentences = zip(*group, strict=True)
            if self.params["section"]:
                section = invention_section([sentence.text for sentence in sentences])
                places = places[section.start : section.stop]
            yield [i for i in places if source.word_counts[i] >= _FEWEST_WORDS] or [*places]

    def passages(self, source: Source, encoder: "Encoder") -> list[Passage]:
        room, passages = min(_MOST_TOKENS, encoder.longest), []
        head = room * _HEAD // (_HEAD + _TAIL) if self.params["head_tail"] else room
        longest = min(_HEAD, room)  # so that one long sentence leaves room for others
        for section in self.sections(source):
            for count in (_USUALLY_ENOUGH, room):  # sentences at each end, until no others can fit
                ends = section[:count] + section[count:][-count:]
                tokens = encoder.tokenize([source.sentences[i].text for i in ends], longest)
                least = min(sum(map(len, end)) for end in (tokens[:count], tokens[-count:]))
                if least > room or ends == section:
                    break
            kept = head_and_tail([*map(len, tokens)], head, room)
            passages.append(Passage(source, [ends[n] for n in kept], [tokens[n] for n in kept]))
        return passages

    def analyse(self, sources: Sequence[Source]) -> list[np.ndarray]:
        """Sentences × content, length, position and whether it is in the section.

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
        total = analysis[:, :3] @ weights if params["structure"] else analysis[:, 0]
        scores, unread = (1 + np.tanh(total / 2)) / 2, np.isnan(total)
        # Sentences that weren't read follow, in order: the section's, then the others.
        after = (analysis[:, 3] + np.linspace(1, 0, len(source))) / 2.01
        return mmr_offer(source, np.where(unread, np.nanmin(scores) * after, scores), params)


def head_and_tail(sizes: Sequence[int], head: int, room: int) -> list[int]:
    """The places of the first sentences within `head` tokens, then of the last that fit `room`."""
    first = max(sum(total <= head for total in accumulate(sizes)), 1)
    left = room - sum(sizes[:first]) if head < room else 0
    last = sum(total <= left for total in accumulate(reversed(sizes[first:])))
    return [*range(first), *range(len(sizes) - last, len(sizes))]
