"""Each quick way of counting, held equal to the plain way."""

import unicodedata

import numpy as np
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from gistmill import source as source_module
from gistmill.methods.gist.spelling import MARKS, marks
from gistmill.methods.lexrank import LexRank
from gistmill.methods.textrank import TextRank
from gistmill.numeric import sparse_counts
from gistmill.numeric.sparse_counts import SparseCounts
from gistmill.record import Record
from gistmill.source import Source
from gistmill.text.words import nfc, tokenize
from stories import stories

PLAIN_TOKEN = regex.compile(r"\p{Han}|[[\p{L}\p{N}\p{M}]--\p{Han}]+", regex.V1)
PAIRS = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 6)))


def plain_tokens(text):
    return PLAIN_TOKEN.findall(unicodedata.normalize("NFC", text).lower())


def test_every_character_is_tokenized_as_by_the_definition():
    for code in range(0x3100):
        for text in (f"a{chr(code)}B", f"Đ{chr(code)} “x”"):
            assert tokenize(text) == plain_tokens(text), hex(code)


@given(st.text(st.characters() | st.sampled_from("aB1 _-’Đế中\u0301")))
def test_mixed_text_is_tokenized_as_by_the_definition(text):
    assert tokenize(text) == plain_tokens(text)


@pytest.mark.parametrize("text", ["ΠΡΟΣ’ΕΜΕ", "Α’Σ"])
def test_a_sigma_by_an_apostrophe_is_lowered_as_by_the_definition(text):
    assert tokenize(text) == plain_tokens(text)


def test_an_endless_run_of_accents_is_normalized_in_parts():
    text = nfc("e" + "\u0301\u0323" * 200_000 + " a\u0301")
    assert text.endswith(" á") and "\u0301\u0323" in text


@given(PAIRS, st.sampled_from([0, 100]))
def test_sparse_counts_equal_the_dense_table(pairs, dense_up_to):
    rows, columns = np.array(pairs, int).reshape(-1, 2).T
    table = np.zeros((5, 7))
    np.add.at(table, (rows, columns), 1)
    matrix = SparseCounts.of(rows, columns, table.shape)
    assert (matrix.sparse(matrix.counts).toarray() == table).all()
    assert (matrix.dot(np.arange(7)) == table @ np.arange(7)).all()
    assert (matrix.document_frequency == (table > 0).sum(axis=0)).all()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sparse_counts, "_MAX_DENSE_ENTRIES", dense_up_to)
        assert (matrix.row_products(1.0 * matrix.counts) == table @ table.T).all()


@given(st.lists(st.text(st.sampled_from("a😀\ud800" + "".join(MARKS)), min_size=1), min_size=1))
def test_marks_are_counted_in_each_text(texts):
    expected = [[sum(map(text.count, kind)) for text in texts] for kind in MARKS]
    assert marks(texts, np.array([*map(len, texts)])).tolist() == expected


@pytest.mark.parametrize("count", [3, 40])
def test_a_long_text_is_ranked_as_a_short_one(count, monkeypatch):
    def figures():
        text = Source(Record((" ".join(record.documents[0] for record in stories(count)),)))
        ranks = [method().analyse([text])[0] * len(text) for method in (LexRank, TextRank)]
        return np.array([*ranks, text.similarity(2)])

    short = figures()
    monkeypatch.setattr(source_module, "_MAX_SHORT_SENTENCES", 0)
    assert figures() == pytest.approx(short, abs=1e-3)
