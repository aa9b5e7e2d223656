import numpy as np
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from gistmill.record import Record
from gistmill.rouge.bootstrap import interval
from gistmill.rouge.fast import FastRouge
from gistmill.rouge.measure import METRICS, Measure
from gistmill.text.words import _NOT_LATIN, tokenize

texts = st.lists(st.sampled_from(["a", "b", "cá", "桥", "河", "running", "runs", "."])).map(
    " ".join
)


def score(reference, summary, measure=None, **options):
    return (measure or Measure()).score([Record((), "", (reference,))], [summary], **options)[0]


@given(
    st.lists(texts, min_size=1, max_size=3),
    texts,
    st.builds(Measure, st.sampled_from(["unicode", "stock"]), st.booleans()),
)
def test_fast_arithmetic_equals_rouge_score(references, summary, measure):
    fast = FastRouge([measure.tokenize(text) for text in references])
    expected = measure.score([Record((), "", tuple(references))], [summary])[0]
    assert fast.score(fast.encode(measure.tokenize(summary))) == pytest.approx(expected)


def test_the_quick_tokenizer_agrees_on_every_character_that_it_takes():
    word = regex.compile(r"[\p{L}\p{N}\p{M}]")
    for character in map(chr, range(0x2100)):
        if not _NOT_LATIN.match(character):
            assert bool(tokenize(character)) == bool(word.match(character)), hex(ord(character))


def test_vietnamese_and_chinese_count():
    assert score("má bán cá", "mẹ bốn cũ")[0] == 0
    assert score("má bán cá", "mẹ bốn cũ", Measure("stock"))[0] == 100
    assert score("明天开工", "明天放假")[0] == 50


def test_stock_with_stemming_is_what_papers_use():
    reference, summary = "The ferries were running late.", "A ferry runs later than ever."
    theirs = RougeScorer(METRICS, use_stemmer=True).score(reference, summary)
    ours = score(reference, summary, Measure("stock", stem=True))
    assert ours == pytest.approx([100 * theirs[metric].fmeasure for metric in METRICS])


def test_lsum_sees_sentences_without_line_breaks():
    scores = score(
        "Rain fell hard. Ports closed early.", "Ports closed early. Rain fell hard.", lsum=True
    )
    assert (scores[2], scores[3]) == (50, 100)


def test_copies_of_a_text_do_not_narrow_the_interval():
    values = np.arange(10.0)
    keys = list("abcdefghij")
    assert interval(np.tile(values, 50), keys * 50) == pytest.approx(interval(values, keys))
