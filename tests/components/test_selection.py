import numpy as np
import pytest

import gistmill
from gistmill import GistmillError
from gistmill.editing.slices import Slice
from gistmill.length import Length
from gistmill.mmr import mmr_offer
from gistmill.record import Record
from gistmill.selection import Offer, select
from gistmill.source import Source

SOURCE = Source(
    Record(
        (
            "The storm closed the harbour on Friday night. The storm closed the harbour. "
            "Bread sold out. Flights were added.",
        )
    )
)
SCORES = np.array([1.0, 0.9, 0.5, 0.0])


def picks(length, mmr_lambda=1.0, threshold=1.0):
    params = {"mmr_lambda": mmr_lambda, "mmr_threshold": threshold, "query_weight": 0}
    return tuple(p.sentence for p in select(SOURCE, mmr_offer(SOURCE, SCORES, params), length))


def test_mmr_trades_score_for_novelty():
    assert picks(Length("sentences", 2)) == (0, 1)
    assert picks(Length("sentences", 2), mmr_lambda=0.5) == (0, 2)
    assert picks(Length("sentences", 2), threshold=0.5) == (0, 2)


def test_an_exact_count_is_filled_from_what_mmr_dropped():
    assert picks(Length("sentences", 4), threshold=0.5) == (0, 1, 2, 3)


def test_a_sentence_that_did_not_fit_hides_no_other():
    assert picks(Length("words", 5), threshold=0.5) == (1,)


def test_about_ends_at_the_nearest_sentence_end():
    assert [picks(Length("about", n)) for n in (1, 10, 11)] == [(0,), (0,), (0, 1)]


def test_ties_go_to_the_earlier_and_a_method_may_stop():
    assert select(SOURCE, Offer(np.zeros(4), stop=2), None) == (Slice(0), Slice(1))


def test_sentences_are_joined_as_the_language_does():
    assert gistmill.summarize("明天开工。大家同意了。", sentences=2) == "明天开工。大家同意了。"
    assert (
        gistmill.summarize("News\n\nIt rained. It stopped.", sentences=3)
        == "News\nIt rained. It stopped."
    )


@pytest.mark.parametrize("options", [{"sentences": 0}, {"ratio": 2}, {"words": 5, "ratio": 0.5}])
def test_bad_lengths(options):
    with pytest.raises(GistmillError):
        gistmill.summarize("It rained.", **options)


def test_a_length_is_named_exactly():
    assert [str(Length("ratio", ratio)) for ratio in (0.004, 0.29)] == [
        "0.4% of the words",
        "29% of the words",
    ]
    assert str(Length("chars", 1_000_001)) == "at most 1000001 characters"
