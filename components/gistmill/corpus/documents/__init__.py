"""The text of a file that is one document: plain text, HTML, PDF or Word.

Each format's module is imported when it is needed, as it needs the `documents` extra.
"""

from collections.abc import Callable
from pathlib import Path

from gistmill.corpus.files import extension, parsing, read_text


def read_document(path: Path, encoding: str | None = None) -> str:
    """The prose of one file, with a blank line between the paragraphs of HTML, PDF and Word.

    Args:
        path: Its extension tells the kind. One that isn't in `DOCUMENTS` is read as plain text.
        encoding: Of plain text or HTML. By default UTF-8, or whatever a page declares.
    """
    return DOCUMENTS.get(extension(path), read_text)(path, encoding)


def _html(path: Path, encoding: str | None) -> str:
    with parsing(path, "HTML"):
        from gistmill.corpus.documents.html import read_html

        return read_html(path, encoding)


def _pdf(path: Path, encoding: str | None) -> str:
    with parsing(path, "PDF"):
        from gistmill.corpus.documents.pdf.reader import read_pdf

        return read_pdf(path)


def _word(path: Path, encoding: str | None) -> str:
    with parsing(path, "a Word document"):
        from gistmill.corpus.documents.word import read_word

        return read_word(path)


DOCUMENTS: dict[str, Callable[[Path, str | None], str]] = {
    ".txt": read_text,
    ".md": read_text,
    ".html": _html,
    ".htm": _html,
    ".pdf": _pdf,
    ".docx": _word,
}
