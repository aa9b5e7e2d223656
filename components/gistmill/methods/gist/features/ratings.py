"""What the sentence network says of each sentence."""

import numpy as np

from gistmill.numeric.sigmoid import sigmoid


class Ratings:
    """Names the network's `logits` (sentences × 3), which `Targets.sentence_rows` taught it.

    A sentence's precision is the share of its unigrams, or bigrams, that the reference holds.
    Its merit is how near it comes to being the best one-sentence summary. Both run from 0 to 1.
    """

    def __init__(self, logits: np.ndarray) -> None:
        self.logits = logits
        self.unigram_logit, self.bigram_logit, self.merit_logit = logits.T
        _, self.bigram_precision, self.merit = sigmoid(logits.T)
