"""The text of a Word document, as it reads with every tracked change accepted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from zipfile import is_zipfile

import docx
from docx.oxml.ns import qn

from gistmill.corpus.documents.cues import CAPTION, DOT_LEADER, METADATA
from gistmill.corpus.documents.prose import (
    Element,
    Paragraph,
    body_text,
    ends_with_stop,
    split_at_breaks,
)
from gistmill.corpus.documents.references import mark_references
from gistmill.corpus.documents.word_styles import Styles
from gistmill.errors import GistmillError

_PARAGRAPH, _RUN, _ROW, _CELL, _TEXT_BOX = map(qn, ("w:p", "w:r", "w:tr", "w:tc", "w:txbxContent"))
_FIELD_MARK, _FIELD_CODE = qn("w:fldChar"), qn("w:instrText")
_ALTERNATIVES = "{http://schemas.openxmlformats.org/markup-compatibility/2006}AlternateContent"
_TEXTS = {qn("w:t"), qn("m:t")}
_CHARACTERS = {
    qn("w:br"): "\n",
    qn("w:cr"): "\n",
    qn("w:tab"): "\t",
    qn("w:ptab"): "\t",
    qn("w:noBreakHyphen"): "-",
}
# What stands before and after a formula's brackets and its denominators.
_AROUND = {qn("m:d"): ("(", ")"), qn("m:den"): ("/", "")}
_REMOVED = {qn("w:del"), qn("w:moveFrom"), qn("w:cellDel")}
# Besides those: properties, a displayed formula, and the pronunciation above a character.
_SKIPPED = _REMOVED | {*map(qn, ("w:pPr", "w:rPr", "w:sdtPr", "m:oMathPara", "w:rt"))}
_PROPERTIES = {_ROW: qn("w:trPr"), _CELL: qn("w:tcPr")}
_CONTROL, _SHOWS_PROMPT = qn("w:sdt"), f"{qn('w:sdtPr')}/{qn('w:showingPlcHdr')}"

_GENERATED_LIST = re.compile(r"\s*(?:TOC|INDEX|TOA|BIBLIOGRAPHY)\b")
_TYPED_ENTRY = re.compile(r"[^\t.!?。]\t+\d{1,4}\s*$")  # in a table of contents
_MAX_FIELD_DEPTH = 20  # as in Word
_LONGEST_HEADING = 200  # characters


def read_word(path: Path) -> str:
    if not is_zipfile(path):
        raise GistmillError(
            f"{path} can't be read as a Word document: it is encrypted, damaged, or another kind "
            "of file. Save a copy as .docx, with no password."
        )
    document = docx.Document(str(path))
    reader = _Reader(Styles(document.styles.element))
    return body_text(mark_references(reader.read(document.element.body)), path)


@dataclass
class _Field:
    code: str = ""
    has_result: bool = False  # whether its code is over


class _Reader:
    """Walks every element, so that text is read whatever it is wrapped in."""

    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._parts: list[str] = []  # of the paragraph so far
        self._boxes: list[Element] = []  # text boxes, which wait for that paragraph's end
        self._fields: list[_Field] = []  # those that are open, outermost first
        self._in_generated_list = False  # such as the table of contents

    def read(self, container: Element) -> Iterator[Paragraph]:
        yield from self._walk(container, None)
        yield from self._finish(None)

    def _walk(self, element: Element, paragraph: Element | None) -> Iterator[Paragraph]:
        for child in element:
            tag = child.tag
            if tag in _TEXTS or tag in _CHARACTERS:
                self._add(_CHARACTERS.get(tag) or (child.text or "").replace("\n", " "))
            elif tag in (_FIELD_MARK, _FIELD_CODE):
                self._follow_field(child)
            elif tag in _SKIPPED or _is_removed(child, _PROPERTIES.get(tag)) or _is_prompt(child):
                continue
            elif tag == _RUN and self._styles.hides(child.find(qn("w:rPr")), paragraph):
                for mark in child.iterchildren(_FIELD_MARK):
                    self._follow_field(mark)
            elif tag == _TEXT_BOX:
                self._boxes.append(child)
            elif tag == _ALTERNATIVES:  # each holds the same text, for another version of Word
                yield from self._walk(child[:1], paragraph)
            elif tag == _PARAGRAPH:
                yield from self._walk(child, child)
                if not self._joins_next(child):
                    yield from self._finish(child)
            elif tag in _AROUND:
                self._add(_AROUND[tag][0])
                yield from self._walk(child, paragraph)
                self._add(_AROUND[tag][1])
            else:
                yield from self._walk(child, paragraph)
                if tag == _CELL:
                    yield from self._finish(None)

    def _add(self, text: str) -> None:
        """Adds to the paragraph, unless the text is part of a field's code."""
        if all(field.has_result for field in self._fields):
            self._parts.append(text)
            if any(_GENERATED_LIST.match(field.code) for field in self._fields):
                self._in_generated_list = True

    def _follow_field(self, element: Element) -> None:
        """A field is its code and then its result, and may hold other fields in either."""
        kind = element.get(qn("w:fldCharType"))
        if kind == "begin":
            self._fields.append(_Field())
        elif self._fields and kind == "end":
            self._fields.pop()
        elif self._fields and kind == "separate":
            self._fields[-1].has_result = True
        elif self._fields:
            self._fields[-1].code += element.text or ""

    def _joins_next(self, paragraph: Element) -> bool:
        """Whether its paragraph mark is deleted or hidden, which joins it to the next."""
        properties = paragraph.find(qn("w:pPr"))
        if properties is None:
            return False
        mark = properties.find(qn("w:rPr"))
        return _is_removed(properties, qn("w:rPr")) or self._styles.hides(mark, paragraph)

    def _finish(self, paragraph: Element | None) -> Iterator[Paragraph]:
        """Ends the paragraph so far, and then reads the text boxes that are anchored in it."""
        whole, boxes = "".join(self._parts), self._boxes
        is_entry = self._in_generated_list or self._styles.is_entry(paragraph)
        self._parts, self._boxes, self._in_generated_list = [], [], False
        # A field whose code never ends would hide the rest of the document.
        self._fields = [field for field in self._fields if field.has_result][:_MAX_FIELD_DEPTH]
        if is_entry or _TYPED_ENTRY.search(whole):
            yield Paragraph(" ".join(whole.split()), is_label=True)
        else:
            is_heading = len(whole) <= _LONGEST_HEADING and self._styles.is_heading(paragraph)
            for text in split_at_breaks(whole):
                yield Paragraph(text, _is_label(text, is_heading))
        for box in boxes:
            yield from _Reader(self._styles).read(box)


def _is_label(text: str, is_heading: bool) -> bool:
    if DOT_LEADER.search(text) or METADATA.match(text):
        return True
    return bool(is_heading or CAPTION.match(text)) and not ends_with_stop(text)


def _is_removed(element: Element, properties: str | None) -> bool:
    """Whether a row, a cell or a paragraph mark has a tracked deletion among its properties."""
    found = element.find(properties) if properties else None
    return found is not None and any(child.tag in _REMOVED for child in found)


def _is_prompt(element: Element) -> bool:
    """Whether it is an empty content control, which shows "Click here to enter text"."""
    return element.tag == _CONTROL and element.find(_SHOWS_PROMPT) is not None
