"""The text of a file that is one document: plain text, HTML, PDF or Word."""

import logging
from collections.abc import Callable, Iterable
from pathlib import Path

from gistmill.corpus.files import extension, parsing, read_text, too_large, within_limit
from gistmill.errors import GistmillError
from gistmill.limits import MAX_CHARACTERS


def read_document(path: Path, encoding: str | None = None) -> str:
    """A file of any other kind is taken for plain text."""
    return DOCUMENTS.get(extension(path), read_text)(path, encoding)


def _html(path: Path, encoding: str | None) -> str:
    """The article, without menus, comments and scripts."""
    with parsing(path, "HTML"):
        import trafilatura

        if path.stat().st_size > MAX_CHARACTERS:
            raise too_large(path, MAX_CHARACTERS, "bytes")
        # A page states its own encoding, which the library reads.
        page = read_text(path, encoding) if encoding else path.read_bytes()
        return trafilatura.extract(page, include_comments=False) or ""


def _pdf(path: Path, encoding: str | None) -> str:
    with parsing(path, "PDF"):
        from pypdf import PdfReader

        logging.getLogger("pypdf").setLevel(logging.ERROR)
        text = _joined((page.extract_text().strip() for page in PdfReader(path).pages), "\n", path)
    if not text.strip():
        raise GistmillError(f"{path} has no text. If it is a scan, run OCR on it first.")
    return text


def _word(path: Path, encoding: str | None) -> str:
    with parsing(path, "a Word document"):
        import docx
        from docx.oxml.ns import qn

        # Every paragraph of the body, those in tables too.
        paragraphs = docx.Document(str(path)).element.body.iter(qn("w:p"))
        return _joined((paragraph.text for paragraph in paragraphs), "\n\n", path)


def _joined(parts: Iterable[str], separator: str, path: Path) -> str:
    kept, size = [], 0
    for part in parts:
        kept.append(part)
        if (size := size + len(part)) > MAX_CHARACTERS:
            break
    return within_limit(separator.join(kept), path)


DOCUMENTS: dict[str, Callable[[Path, str | None], str]] = {
    ".txt": read_text,
    ".md": read_text,
    ".html": _html,
    ".htm": _html,
    ".pdf": _pdf,
    ".docx": _word,
}
