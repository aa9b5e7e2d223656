"""Reading HTML: the article's paragraphs, in the encoding that the page declares."""

import gzip

import pytest

from document_files import write_html
from gistmill import GistmillError
from gistmill.corpus.documents import html, read_document

STORY = [
    "The night train to the coast will run again from April, after a gap of nearly six years.",
    "The railway has bought nine sleeping cars, and is fitting each with a shower and a kitchen.",
    "Tickets go on sale next week, and the first hundred passengers will travel at half the fare.",
]
ARTICLE = "".join(f"<p>{text}</p>" for text in STORY)


@pytest.fixture
def read(tmp_path):
    """The paragraphs of a page with this article."""

    def paragraphs(body, head="", encoding="utf-8", given=None):
        path = write_html(tmp_path / "a.html", f"<article>{body}</article>", head, encoding)
        return read_document(path, given).split("\n\n")

    return paragraphs


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("windows-1252", "A crêpe costs £4."),
        ("gbk", "夜车四月恢复运行。"),
        ("big5", "夜車四月恢復運行。"),
    ],
)
def test_the_declared_charset_is_used_however_late_it_comes(read, encoding, text):
    head = f"<script>{'let a = 1;' * 2000}</script><meta charset='{encoding}'>"
    assert read(f"<p>{text}</p>{ARTICLE}", head, encoding) == [text, *STORY]


def test_a_named_encoding_overrides_the_declared_one(read):
    text = "Tàu đêm sẽ chạy lại."
    assert read(f"<p>{text}</p>{ARTICLE}", "<meta charset='gbk'>", given="utf-8") == [text, *STORY]


@pytest.mark.parametrize(("declared", "encoding"), [("gbk", "utf-8"), ("utf-8", "gbk")])
def test_a_page_in_another_charset_than_it_declares_is_refused(read, declared, encoding):
    with pytest.raises(GistmillError, match="--encoding"):
        read(f"<p>夜车四月恢复运行。</p>{ARTICLE}", f"<meta charset='{declared}'>", encoding)


def test_cells_and_items_are_paragraphs_with_no_bars_or_dashes(read):
    table = "<table><tr><td>Berths cost more.</td><td>Pick A | B.</td></tr></table>"
    items = "<ul><li>Bring a towel.</li><li>Lock the door.</li></ul>"
    rest = ["Berths cost more.", "Pick A | B.", "Bring a towel.", "Lock the door."]
    assert read(ARTICLE + table + items) == STORY + rest


@pytest.mark.parametrize(
    "label",
    [
        "<h1>Will the night train pay?</h1>",
        "<h2>Nine new cars</h2>",
        "<p>Sleeper returns</p>",
        "<p>原标题：好消息！夜车回来了</p>",
        "<p>2031-03-02 09:15 来源：海岸日报</p>",
        "<p>（责任编辑：林小舟）</p>",
        "<p>Ảnh: Minh Thư</p>",
        "<p>Photo by Ann Reed.</p>",
        "<p hidden>Thank you for subscribing to our newsletter.</p>",
    ],
)
def test_headlines_and_credits_are_left_out(read, label):
    assert read(label + ARTICLE, "<title>Sleeper returns | Coast News</title>") == STORY


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (
            "It leaves\n   at <time>ten</time> each <b>even</b>ing.",
            "It leaves at ten each evening.",
        ),
        ("It is <del>not </del>full.", "It is full."),
        ("It leaves<br>at ten.", "It leaves at ten."),
        ("Photos of the cars were shown.", "Photos of the cars were shown."),
        ("来源不明的车票不能使用。", "来源不明的车票不能使用。"),
    ],
)
def test_a_sentence_is_whole(read, markup, text):
    assert read(f"{ARTICLE}<p>{markup}</p>") == [*STORY, text]


def test_an_empty_page_has_no_text(tmp_path):
    (tmp_path / "a.html").touch()
    assert read_document(tmp_path / "a.html") == ""


def test_a_gzipped_page_is_read_and_judged_by_its_unpacked_size(tmp_path, monkeypatch):
    path = tmp_path / "a.html.gz"
    path.write_bytes(gzip.compress(f"<html><body>{ARTICLE}{' ' * 1000}</body></html>".encode()))
    assert read_document(path).split("\n\n") == STORY
    monkeypatch.setattr(html, "MAX_CHARACTERS", 1000)
    with pytest.raises(GistmillError, match="past the limit of 1,000 bytes"):
        read_document(path)
