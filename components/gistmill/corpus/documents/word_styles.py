"""What a Word document's styles say of its text: hidden, a heading, or part of the contents."""

import re
from collections.abc import Iterator
from functools import cache

from docx.oxml.ns import qn

from gistmill.corpus.documents.prose import Element

# Word stores these names in English, whatever language it shows them in.
_HEADING = re.compile(r"(?i)heading ?\d|title|subtitle|caption|toc ?heading")
_ENTRY = re.compile(r"(?i)toc ?\d|index ?\d|table ?of ?(?:figures|authorities)")

_VALUE, _VANISH, _TEXT = qn("w:val"), qn("w:vanish"), qn("w:t")


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {style.get(qn("w:styleId")): style for style in root.iter(qn("w:style"))}
        self._hiding = {key for key in self._styles if self._inherits_hiding(key)}

    def hides(self, properties: Element | None, paragraph: Element | None) -> bool:
        """A run's own setting decides. Otherwise each style that hides text toggles it."""
        if properties is not None and (vanish := properties.find(_VANISH)) is not None:
            return _is_on(vanish)
        if not self._hiding:
            return False
        by_run = _value(properties, "rStyle") in self._hiding
        return by_run != (_value(paragraph, "pPr", "pStyle") in self._hiding)

    def is_heading(self, paragraph: Element | None) -> bool:
        """By its style, or as headings are often made without one: centred, or all in bold."""
        if paragraph is None:
            return False
        if any(map(_HEADING.fullmatch, self._names(paragraph))):
            return True
        runs = (text.getparent() for text in paragraph.iter(_TEXT) if (text.text or "").strip())
        is_bold = all(_is_on(run.find(_path("rPr", "b"))) for run in runs)
        return is_bold or _value(paragraph, "pPr", "jc") == "center"

    def is_entry(self, paragraph: Element | None) -> bool:
        return any(map(_ENTRY.fullmatch, self._names(paragraph)))

    def _names(self, paragraph: Element | None) -> list[str]:
        key = _value(paragraph, "pPr", "pStyle")
        return [key, *(_value(style, "name") for style in self._with_ancestors(key))] if key else []

    def _inherits_hiding(self, key: str) -> bool:
        for style in self._with_ancestors(key):
            if (vanish := style.find(_path("rPr", "vanish"))) is not None:
                return _is_on(vanish)
        return False

    def _with_ancestors(self, key: str) -> Iterator[Element]:
        """A style, and then those that it is based on."""
        seen = set()
        while key in self._styles and key not in seen:
            seen.add(key)
            yield self._styles[key]
            key = _value(self._styles[key], "basedOn")


def _value(element: Element | None, *tags: str) -> str:
    found = None if element is None else element.find(_path(*tags))
    return "" if found is None else found.get(_VALUE, "")


def _is_on(setting: Element | None) -> bool:
    return setting is not None and setting.get(_VALUE) not in ("0", "false", "off")


@cache
def _path(*tags: str) -> str:
    return "/".join(qn(f"w:{tag}") for tag in tags)
