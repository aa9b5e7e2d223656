"""From a PDF's words to its paragraphs, by way of lines and blocks."""

from contextlib import closing
from itertools import groupby
from pathlib import Path

from gistmill.corpus.documents.cues import RUN_IN_HEADING
from gistmill.corpus.documents.pdf.blocks import page_blocks
from gistmill.corpus.documents.pdf.characters import UNKNOWN
from gistmill.corpus.documents.pdf.flow import Flow
from gistmill.corpus.documents.pdf.furniture import Page, without_furniture
from gistmill.corpus.documents.pdf.hyphens import Joiner
from gistmill.corpus.documents.pdf.layout import Layout
from gistmill.corpus.documents.pdf.lines import Line, page_lines
from gistmill.corpus.documents.pdf.roles import are_labels
from gistmill.corpus.documents.pdf.words import read_pages
from gistmill.corpus.documents.prose import Paragraph, body_text
from gistmill.corpus.documents.references import without_references
from gistmill.corpus.files import too_large
from gistmill.errors import GistmillError
from gistmill.limits import MAX_CHARACTERS

_MOST_RANGES = 8  # of pages, in a message


def read_pdf(path: Path) -> str:
    return body_text(pdf_paragraphs(path), path)


def pdf_paragraphs(path: Path) -> list[Paragraph]:
    pages = _pages(path)
    bodies = without_furniture(pages)
    _refuse_scan(pages, bodies, path)
    layout = Layout(bodies)
    blocks = [block for lines in bodies for block in page_blocks(lines, layout)]
    paragraphs = list(Flow(blocks, layout).paragraphs())
    texts = [[line.text for line in lines] for lines in paragraphs]
    joined = map(Joiner(texts).join, texts)
    labelled = map(Paragraph, joined, are_labels(paragraphs, layout))
    return without_references(part for whole in labelled for part in _split_heading(whole))


def _split_heading(paragraph: Paragraph) -> list[Paragraph]:
    heading = RUN_IN_HEADING.match(paragraph.text)
    if heading is None:
        return [paragraph]
    rest = paragraph._replace(text=paragraph.text[heading.end() :])
    return [Paragraph(heading[0].rstrip(), is_label=True), rest]


def _pages(path: Path) -> list[Page]:
    pages, size = [], 0
    with closing(read_pages(path)) as read:
        for number, page in enumerate(read, 1):
            lines = page_lines(page.words, number)
            pages.append(Page(lines, page.height, page.is_blank))
            size += sum(len(line.text) for line in lines)
            if size > MAX_CHARACTERS:
                raise too_large(path, MAX_CHARACTERS, "characters")
    return pages


def _refuse_scan(pages: list[Page], bodies: list[list[Line]], path: Path) -> None:
    """A summary of the few pages that have text would pass for one of the whole."""
    if not any(page.lines for page in pages):
        raise GistmillError(f"{path} has no text. If it is a scan, run OCR on it first.")
    used = [number for number, page in enumerate(pages, 1) if not page.is_blank]
    unread = [number for number in used if not _has_text(bodies[number - 1])]
    if len(unread) > len(used) / 2:
        raise GistmillError(
            f"{path} has no readable text on {len(unread)} of its {len(pages)} pages "
            f"({_ranges(unread)}). If they are scans, run OCR on it first."
        )


def _has_text(lines: list[Line]) -> bool:
    text = "".join(line.text for line in lines)
    return sum(map(str.isalnum, text)) > text.count(UNKNOWN)


def _ranges(numbers: list[int]) -> str:
    """Such as "2-5, 9"."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    named = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return ", ".join(named[:_MOST_RANGES]) + (" and more" if len(named) > _MOST_RANGES else "")
