import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gistmill import GistmillError
from gistmill.record import Record
from gistmill.source import Source
from gistmill.text.languages import detect_language, get_language, language_code
from gistmill.text.sentences import LONGEST, sentence_spans
from gistmill.text.words import normalize

ENGLISH = [
    "The harbour at Ansel closed on Friday after a storm tore two ferries from their moorings.",
    "Dr. Vale, who runs the Ansel Ferry Company, said that repairs would take about three weeks.",
    "Islanders will be flown to the mainland until then.",
]
VIETNAMESE = [
    "PGS.TS. Lê An làm việc tại TP. Hồ Chí Minh.",
    "Ông về hưu năm 2020.",
    "Chị Đ. cho biết ông sống ở P. Tân Thành.",
]
CHINESE = [
    "他说：“明天开工。”",
    "工人们都同意了，并且连夜把所有的材料运到了河对岸的工地上。",
    "新桥预计在明年春天建成通车。",
]


def split(text, code):
    return [text[start:end] for start, end in sentence_spans(text, get_language(code))]


@pytest.mark.parametrize(
    ("code", "sentences"),
    [
        ("en", ["HEAVY RAIN CLOSED THE PORT.", "FERRIES RESUME ON MONDAY."]),
        ("en", ["Dr. Vale paid $3.50 at 9 a.m. in the U.S. office.", "She left."]),
        ("en", ["1. Fit the screw shown in FIG. 2 first.", "Then turn it 😀 twice."]),
        ("en", ["It opens at 7 p.m. Monday.", "It shuts at 3 a.m. ET."]),
        ("en", ENGLISH),
        ("vi", VIETNAMESE),
        ("zh", CHINESE),
        ("zh", ["1.底座；2.电机；3.外壳。"]),
        ("zh", ["他走了。", "2月6日，他说：“好。”", "3人同意。"]),
        ("vi", ["Công an mời Lê Ngọc Nh. (45 tuổi) lên phường.", "Bà Th. đã về nhà."]),
        ("fr", ["Il pleut.", "Le port est fermé."]),
    ],
)
def test_sentence_ends(code, sentences):
    assert split(("" if code == "zh" else " ").join(sentences), code) == sentences


@pytest.mark.parametrize("width", [40, 55, 70, 80, 100])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_wrapped_prose_has_the_sentences_of_the_unwrapped_text(width, newline):
    wrapped = newline.join(["Storm news", *textwrap.wrap(" ".join(ENGLISH), width)])
    assert [" ".join(s.split()) for s in split(wrapped, "en")] == ["Storm news", *ENGLISH]


def test_wrapped_chinese():
    wrapped = "\n".join(textwrap.wrap("".join(CHINESE), 20))
    assert [s.replace("\n", "") for s in split(wrapped, "zh")] == CHINESE


@pytest.mark.parametrize(
    "lines",
    [
        ["Storm closes the harbour and stops ferries", "Repairs will take about three more weeks."],
        ["Bring these:", "- a rope", "- two lamps", "The boat leaves at noon."],
        ["milk", "eggs", "bread"],
        ["Storms reach the U.S.", "(AP) Ferries stayed in port."],
        ["We chose plan B.", "(a) It costs less."],
        ["Ok.", "guest: the boat is late."],
    ],
)
def test_headings_and_list_items_stand_alone(lines):
    assert split("\n".join(lines), "en") == lines


@pytest.mark.parametrize(
    "sentence",
    [
        "Chiếc thuyền của anh Tr.\nbị chìm lúc rạng sáng.",
        "Chủ thuyền là bà N.T. H.\n(40 tuổi), ngụ cùng xã.",
        "Người lái là ông Lê Văn Đ.\n(SN 1982) và cháu Ng.\n(ở xã bên).",
    ],
)
def test_a_line_break_after_an_initial_ends_no_sentence_that_goes_on(sentence):
    lines = ["Cứu hộ đã tìm thấy anh T.", sentence, "Công an đang điều tra."]
    assert split("\n".join(lines), "vi") == lines


def test_a_stray_quote_mark_swallows_nothing():
    sentences = ["“" + ENGLISH[0], *ENGLISH[1:], *ENGLISH, "It ended.”", "“Good,” she said."]
    assert split(" ".join(sentences), "en") == sentences


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace(".", ".\u200b"),
        lambda text: "\ufeff" + unicodedata.normalize("NFD", text).replace(" ", " \u200b"),
    ],
)
def test_unclean_vietnamese_has_the_sentences_of_the_clean_text(spoil):
    found = split(spoil(" ".join(VIETNAMESE)), "vi")
    assert [normalize(s).split() for s in found] == [normalize(s).split() for s in VIETNAMESE]


def test_text_with_no_sentence_end_is_cut_between_words():
    pieces = split("word " * 200_000, "en")
    assert max(map(len, pieces)) <= LONGEST
    assert " ".join(pieces).split() == ["word"] * 200_000


@given(
    st.text(st.characters() | st.sampled_from('.!? \n\r"。“”\u200b\u0301aB1')),
    st.sampled_from(["en", "vi", "zh", "und"]),
)
def test_spans_are_ordered_and_lose_no_letter(text, code):
    spans = list(sentence_spans(text, get_language(code)))
    offsets = [offset for span in spans for offset in span]
    assert offsets == sorted(offsets)
    kept = "".join(text[start:end] for start, end in spans)
    assert [*filter(str.isalnum, kept)] == [*filter(str.isalnum, text)]


def test_detection():
    nfd = unicodedata.normalize("NFD", VIETNAMESE[1])
    texts = [ENGLISH[0] + "\0", nfd, CHINESE[0], "這座橋明年春天通車。", "12345"]
    assert [detect_language([text]) for text in texts] == ["en", "vi", "zh", "zh", "und"]


def test_language_names():
    names = ["EN", "zh-CN", "vi_VN", "Vietnamese", "he"]
    assert [language_code(name) for name in names] == ["en", "zh", "vi", "vi", "he"]
    with pytest.raises(GistmillError, match="ISO 639-1"):
        language_code("vn")


@pytest.mark.parametrize("line_end", ["\r", "\r\n", "\f", "\v", "\x85", "\u2028", "\u2029"])
def test_every_kind_of_line_end_gives_the_same_paragraphs_and_speakers(line_end):
    turns = ["Chair: We begin now. Please sit.", "Guest: Thank you for that."] * 4
    expected, found = (Source(Record((end.join(turns),))).sentences for end in ("\n", line_end))
    assert [s.opens_paragraph for s in found] == [s.opens_paragraph for s in expected]
    assert [s.speaker for s in found] == [s.speaker for s in expected]
