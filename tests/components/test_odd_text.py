"""Unusual characters split like any others, and a failure costs one record."""

import random

import pytest
import sentencex

import gistmill
from gistmill import GistmillError, Summarizer
from gistmill.record import Record
from gistmill.source import Source
from gistmill.text.markup import plain_text
from gistmill.text.sentences import sentence_spans
from gistmill.text.words import has_words, tokenize

SPACES = [character for character in map(chr, range(0x3001)) if character.isspace()]
DATELINE_MARKS = set("()（）[]-—:")  # without one of these, nothing is trimmed
PIECES = [
    *SPACES,
    *" " * 20,
    *".!?…。！？．؟।\"'“”‘’«»「」()（）[]<>&-—,:;" * 2,
    *"\0\x7f\u00ad\u200b\u200d\u202e\ufeff\ufe0f\u0301\u0323\u0341\u20e3\ud800\U000e0041",
    *"❤😀İßǅﬁ²½Ⅳ٣⼀中あ한กאΣđế",
    *["A", "Plan", "next", "U.S", "Dr", "1", "12", "...", "<p>", "</b>", "&amp;", "&#x301;"] * 3,
]


@pytest.mark.parametrize("space", "\u3000\u205f\u1680\u2003\u00a0")
@pytest.mark.parametrize(
    ("language", "words"),
    [("en", "Plan A"), ("vi", "Plan A"), ("zh", "Plan A"), (None, "Plan A"), ("fr", "Il pleut")],
)
def test_any_space_may_stand_before_a_stop(language, words, space):
    summary = gistmill.summarize(f"{words}{space}. Next one.", sentences=9, language=language)
    assert [s.text for s in summary.sentences] == [f"{words}{space}.", "Next one."]


@pytest.mark.parametrize("language", ["en", "vi", "zh", "fr", "de", "ru", "ja", None])
def test_random_text_has_ordered_sentences_that_hold_all_its_words(language):
    generator = random.Random(0)
    for _ in range(500):
        text = "".join(generator.choices(PIECES, k=generator.randint(1, 25)))
        record, plain = Record((text,), language=language), plain_text(text)
        if not has_words(plain):
            with pytest.raises(GistmillError, match="no text"):
                Source(record)
            continue
        sentences = Source(record).sentences
        offsets = [offset for sentence in sentences for offset in (sentence.start, sentence.end)]
        assert offsets == sorted(offsets), ascii(text)
        assert all(sentence.tokens for sentence in sentences), ascii(text)
        spans = sentence_spans(plain, sentences[0].language)
        kept = "".join(plain[start:end] for start, end in spans)
        assert [*filter(str.isalnum, kept)] == [*filter(str.isalnum, plain)], ascii(text)
        if not DATELINE_MARKS.intersection(plain):
            every = sorted([*sentences, *Source(record).furniture], key=lambda s: s.start)
            kept = "".join(sentence.text for sentence in every)
            assert [*filter(str.isalnum, kept)] == [*filter(str.isalnum, plain)], ascii(text)


@pytest.mark.parametrize("language", ["en", "vi", "zh", None])
@pytest.mark.parametrize("method", ["gist", "lead"])
def test_random_text_keeps_to_a_ceiling_and_to_its_offsets(language, method):
    generator = random.Random(1)
    for _ in range(300):
        text = "".join(generator.choices(PIECES, k=generator.randint(1, 80)))
        if has_words(plain_text(text)):
            chars = generator.randint(1, 40)
            summary = gistmill.summarize(text, method=method, chars=chars, language=language)
            assert 0 < len(summary) <= chars, ascii(text)
            assert all(s.text == text[s.start : s.end] != "" for s in summary.sentences)


def test_whatever_counts_as_a_word_has_a_token():
    assert all(map(tokenize, filter(has_words, map(chr, range(0x20000)))))


@pytest.mark.parametrize("text", ["❤️", "\u0301", "... !", "<p>&nbsp;</p>"])
def test_symbols_alone_are_no_text(text):
    assert not has_words(plain_text(text))
    with pytest.raises(GistmillError, match="no text"):
        gistmill.summarize(text)


class PanicException(BaseException):
    """As pyo3 names a panic in Rust."""


def summaries_when_sentencex_raises(error, monkeypatch):
    def fail(*_):
        raise error

    monkeypatch.setattr(sentencex, "get_sentence_boundaries", fail)
    records = [Record(("It rains.",), language=code) for code in ("en", "fr", "en")]
    return Summarizer.untrained("lead").summarize_records(records)


@pytest.mark.parametrize(
    ("error", "message"),
    [(PanicException("byte index 7"), "failed to split"), (ValueError("bad offset"), "bad offset")],
)
def test_a_failure_in_splitting_costs_one_record(error, message, monkeypatch):
    first, failed, last = summaries_when_sentencex_raises(error, monkeypatch)
    assert first == last == "It rains."
    assert isinstance(failed, Exception) and message in str(failed)


def test_an_interrupt_still_ends_the_batch(monkeypatch):
    with pytest.raises(KeyboardInterrupt):
        summaries_when_sentencex_raises(KeyboardInterrupt(), monkeypatch)
