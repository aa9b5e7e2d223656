"""From a PDF's words to its paragraphs, by way of lines and blocks."""

from pathlib import Path

from gistmill.corpus.documents.cues import RUN_IN_HEADING
from gistmill.corpus.documents.pdf.blocks import page_blocks
from gistmill.corpus.documents.pdf.flow import BlockJoiner
from gistmill.corpus.documents.pdf.headers import without_headers
from gistmill.corpus.documents.pdf.hyphens import LineJoiner
from gistmill.corpus.documents.pdf.layout import Layout
from gistmill.corpus.documents.pdf.lines import Line, Page, page_lines
from gistmill.corpus.documents.pdf.roles import are_labels
from gistmill.corpus.documents.pdf.scans import refuse_scans
from gistmill.corpus.documents.pdf.tables import mark_cell_ends
from gistmill.corpus.documents.pdf.words import read_pages
from gistmill.corpus.documents.prose import Paragraph, body_text
from gistmill.corpus.documents.references import mark_references


def read_pdf(path: Path) -> str:
    pages = _pages(path)
    bodies = without_headers(pages)
    refuse_scans(pages, bodies, path)
    if not any(bodies):  # all of the text repeats from page to page
        bodies = [page.lines for page in pages]
    layout = Layout(bodies)
    blocks = [block for lines in bodies for block in page_blocks(lines, layout)]
    paragraphs = list(BlockJoiner(blocks, layout).paragraphs())
    texts = [[line.text for line in lines] for lines in paragraphs]
    joiner, labels = LineJoiner(texts), are_labels(paragraphs, layout)
    parts = []
    for lines, text, is_label in zip(paragraphs, texts, labels, strict=True):
        parts += _split_heading(Paragraph(joiner.join(text), is_label), lines)
    return body_text(mark_references(parts), path)


def _split_heading(paragraph: Paragraph, lines: list[Line]) -> list[Paragraph]:
    """Splits off a heading at the start of the paragraph's first line."""
    text, bold = paragraph.text, lines[0].bold_opening
    if numbered := RUN_IN_HEADING.match(text):
        end = numbered.end()
    elif bold[-1:].isalpha() and text.startswith(bold):
        end = len(bold)
    else:
        return [paragraph]
    return [Paragraph(text[:end].rstrip(), True), paragraph._replace(text=text[end:].lstrip())]


def _pages(path: Path) -> list[Page]:
    pages = []
    for number, page in enumerate(read_pages(path), 1):
        lines = page_lines(page.words, number)
        mark_cell_ends(lines, page.rules)
        pages.append(Page(lines, page.height, page.has_graphics))
    return pages
