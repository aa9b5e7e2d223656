"""What holds for PDF, Word and HTML files alike."""

import pytest

import gistmill
from document_files import column, paragraph, wrapped, write_html, write_pdf, write_word
from gistmill import GistmillError
from gistmill.corpus import ReadOptions, read_records
from gistmill.corpus.story import read_story

SENTENCES = [
    "The harbour at Ansel closed on Friday after a storm tore two ferries from their moorings.",
    "Islanders will be flown to the mainland until the repairs are finished in three weeks.",
]


def html(folder):
    menu = '<nav><a href="/">Home</a> <a href="/sport">Sport</a></nav><script>alert(1)</script>'
    body = "".join(f"<p>{sentence}</p>" for sentence in SENTENCES)
    return write_html(folder / "a.html", f"{menu}<article>{body}</article>")


def word(folder):
    table = f"<w:tbl><w:tr><w:tc>{paragraph(SENTENCES[1])}</w:tc></w:tr></w:tbl>"
    return write_word(folder / "a.docx", paragraph(SENTENCES[0]), table)


def pdf(folder):
    return write_pdf(folder / "a.pdf", column(wrapped(" ".join(SENTENCES))))


@pytest.mark.parametrize("write", [html, word, pdf])
def test_a_document_is_summarized(tmp_path, write):
    story = read_story([write(tmp_path)], ReadOptions())
    assert gistmill.summarize(story.documents, sentences=9) == " ".join(SENTENCES)


@pytest.mark.parametrize("name", ["a.pdf", "a.docx"])
def test_a_damaged_file_is_named(tmp_path, name):
    (tmp_path / name).write_bytes(b"not what its name says")
    with pytest.raises(GistmillError, match=f"{name} can't be read"):
        read_records(tmp_path / name)
