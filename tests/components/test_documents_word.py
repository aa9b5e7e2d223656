"""Reading Word: the text as it stands with every change accepted, and nothing that is unseen."""

import docx
import pytest

from document_files import paragraph, run, write_word
from gistmill import GistmillError
from gistmill.corpus.documents import read_document

BODY = "The mill will open to visitors in June, once the wheel has been mended."
STYLES = """
<w:style w:type="character" w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:type="character" w:styleId="Heir"><w:basedOn w:val="Secret"/></w:style>
<w:style w:type="character" w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>
<w:style w:type="paragraph" w:styleId="Aside"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:type="paragraph" w:styleId="10"><w:name w:val="toc 1"/></w:style>
"""


@pytest.fixture
def read(tmp_path):
    """The paragraphs of a document with these blocks."""
    path = tmp_path / "a.docx"
    return lambda *blocks: read_document(write_word(path, *blocks, styles=STYLES)).split("\n\n")


def within(tag, *content):
    return f"<w:{tag}>{''.join(content)}</w:{tag}>"


def styled(name, *parts):
    return paragraph(*parts, properties=f"<w:pStyle w:val='{name}'/>")


def mark(kind):
    return f"<w:r><w:fldChar w:fldCharType='{kind}'/></w:r>"


def code(text):
    return within("r", within("instrText", text))


@pytest.mark.parametrize(
    "word",
    [
        within("ins", run("never ")),
        within("moveTo", run("never ")),
        within("sdt", within("sdtContent", run("never "))),
        within("smartTag", run("never ")),
        within("customXml", within("hyperlink", run("never "))),
        within("fldSimple", run("never ")),
        mark("begin") + code("REF a") + mark("separate") + run("never ") + mark("end"),
        run("never ", "<w:vanish w:val='0'/><w:rStyle w:val='Secret'/>"),
        run("never ", "<w:rStyle w:val='Loop'/>"),
        run("never ", within("rPrChange", within("rPr", "<w:vanish/>"))),
    ],
)
def test_text_is_read_whatever_wraps_it(read, word):
    assert read(paragraph("We ", word, "flood.")) == ["We never flood."]


@pytest.mark.parametrize(
    "word",
    [
        within("del", within("r", within("delText", "never "))),
        within("ins", within("del", run("never "))),
        within("moveFrom", run("never ")),
        run("never ", "<w:vanish/>"),
        run("never ", "<w:rStyle w:val='Secret'/>"),
        run("never ", "<w:rStyle w:val='Heir'/>"),
        within("sdt", within("sdtPr", "<w:showingPlcHdr/>"), within("sdtContent", run("Type "))),
        mark("begin") + code("XE never") + mark("end"),
        # The result of a field that is inside another's code.
        f"{mark('begin')}{code('IF ')}{mark('begin')}{code('REF a')}{mark('separate')}"
        f"{run('never ')}{mark('end')}{mark('separate')}{mark('end')}",
    ],
)
def test_what_a_reader_would_not_see_is_left_out(read, word):
    assert read(paragraph("We ", word, "flood.")) == ["We flood."]


def test_a_paragraphs_style_hides_it_unless_a_runs_style_toggles_it_back(read):
    shown = run("Mind the step.", "<w:rStyle w:val='Secret'/>")
    blocks = paragraph(BODY), styled("Aside", "Ask about the fee."), styled("Aside", shown)
    assert read(*blocks) == [BODY, "Mind the step."]


@pytest.mark.parametrize("change", ["<w:del/>", "<w:moveFrom/>", "<w:vanish/>"])
def test_a_paragraph_whose_mark_is_gone_joins_the_next(read, change):
    first = paragraph("The wheel turns ", properties=within("rPr", change))
    assert read(first, paragraph("all day.")) == ["The wheel turns all day."]


def test_deleted_rows_and_cells_are_left_out(read):
    kept, gone = within("tc", paragraph("Adults pay.")), paragraph("Children pay.")
    first = within("tr", kept, within("tc", within("tcPr", "<w:cellDel/>"), gone))
    second = within("tr", within("trPr", "<w:del/>"), within("tc", gone))
    assert read(within("tbl", first, second)) == ["Adults pay."]


def test_a_text_box_is_read_once_and_after_its_paragraph(read):
    box = within("txbxContent", paragraph("Dogs are welcome."))
    choices = f"<mc:Choice Requires='wps'>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    anchor = within("r", f"<mc:AlternateContent>{choices}</mc:AlternateContent>")
    assert read(paragraph("We open ", anchor, "in June.")) == [
        "We open in June.",
        "Dogs are welcome.",
    ]


def test_a_field_that_never_ends_costs_no_later_paragraph(read):
    assert read(paragraph("See it.", mark("begin"), code("REF")), paragraph(BODY)) == [
        "See it.",
        BODY,
    ]


def test_comments_headers_and_footers_are_left_out(tmp_path):
    document = docx.Document()
    document.add_comment(document.add_paragraph(BODY).runs, "Is this date firm?")
    document.sections[0].header.paragraphs[0].text = "This is a draft."
    document.save(tmp_path / "a.docx")
    assert read_document(tmp_path / "a.docx") == BODY


@pytest.mark.parametrize(
    "label",
    [
        styled("10", "Why mend it? 2"),
        styled("TOC2", "Why mend it? 2"),
        paragraph(mark("begin"), code(" TOC \\o"), mark("separate"), "Why mend it? 2")
        + paragraph("Who pays? 3", mark("end")),
        paragraph("The wheel", within("r", "<w:tab/>"), "2"),
        styled("Heading1", "The wheel"),
        paragraph(run("The wheel", "<w:b/>")),
        paragraph("The wheel", properties="<w:jc w:val='center'/>"),
        paragraph("Figure 1: The wheel"),
    ],
)
def test_contents_headings_and_captions_are_left_out(read, label):
    assert read(label, paragraph(BODY)) == [BODY]


def test_a_sentence_in_a_headings_style_and_an_outline_are_kept(read):
    assert read(styled("Heading2", "Entry is free."), paragraph(BODY)) == ["Entry is free.", BODY]
    assert read(styled("Heading1", "Wheel"), styled("Heading2", "Roof")) == ["Wheel", "Roof"]


def test_a_line_break_parts_lines_but_not_a_sentence(read):
    line_break = within("r", "<w:br/>")
    block = paragraph("Mill Lane", line_break, "We open", line_break, "in June.")
    assert read(block) == ["Mill Lane", "We open in June."]


def test_a_formula_in_a_sentence_keeps_its_brackets_and_its_bar(read):
    top, bottom = (f"<m:r><m:t>{text}</m:t></m:r>" for text in ("a+b", "2"))
    fraction = f"<m:f><m:num><m:d><m:e>{top}</m:e></m:d></m:num><m:den>{bottom}</m:den></m:f>"
    assert read(paragraph("Pay ", f"<m:oMath>{fraction}</m:oMath>", ".")) == ["Pay (a+b)/2."]


def test_an_encrypted_file_is_refused_with_the_cause(tmp_path):
    (tmp_path / "a.docx").write_bytes(bytes.fromhex("d0cf11e0a1b11ae1") + bytes(504))
    with pytest.raises(GistmillError, match=r"encrypted.* no password"):
        read_document(tmp_path / "a.docx")
