"""Finds the elements that an article's HTML itself marks as no part of the story."""

import re
from collections import defaultdict

from gistmill.text.markup import html_tags, is_html, plain_text

_ELEMENTS = frozenset({"aside", "button", "figcaption", "figure", "footer", "form", "nav"})
_CLASS = re.compile(
    r"""\s(?:class|id) ?= ?["']?(?:[^"'>]{0,200}[ _-])?(?<!has-)(?<!with-)(?<!no-)"""
    r"(?:ad|ads|advert|advertisement|author|breadcrumbs?|byline|caption|credit|newsletter|promo"
    r"""|related|share|sharing|social|tags)[ _"'>-]""",
    re.IGNORECASE,
)


def furniture_elements(text: str, plain: str) -> list[tuple[int, int]]:
    """The spans of captions, bylines, menus and the like, in order. None holds another.

    `plain` is the `text` without its markup.
    """
    if not is_html(text):
        return []
    # For each name, the start of each open element, or None if that one isn't furniture.
    open_elements: defaultdict[str, list[int | None]] = defaultdict(list)
    found = []
    for start, end, name, closes in html_tags(text):
        if name and not closes:
            is_marked = name in _ELEMENTS or _CLASS.search(text, start, end)
            open_elements[name].append(start if is_marked else None)
        elif open_elements[name] and (opening := open_elements[name].pop()) is not None:
            found.append((opening, end))

    outermost: list[tuple[int, int]] = []
    for start, end in sorted(found):
        if not outermost or start >= outermost[-1][1]:
            outermost.append((start, end))
    # An element that holds most of the text is the story, whatever its class.
    half = len(plain) / 2
    return [(start, end) for start, end in outermost if len(plain_text(text[start:end])) <= half]
