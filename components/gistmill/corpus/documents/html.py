"""The article on a web page, without menus, comments, scripts, headlines and credits."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from w3lib.encoding import html_to_unicode

from gistmill.corpus.documents.cues import STORY_NOTE
from gistmill.corpus.documents.prose import Element, Paragraph, body_text, split_at_breaks
from gistmill.corpus.files import opener, read_text, too_large, wrong_encoding
from gistmill.text.limits import MAX_CHARACTERS
from gistmill.text.scripts import REPLACEMENT

_HIDDEN = ["//del", "//s", "//strike", "//p[@hidden]", "//span[@hidden]"]
_INLINE = {"hi", "ref", "code"}  # among the tags of trafilatura's own tree
_SITE_NAME = re.compile(r"(?: [-–—] | ?[|_]).*")  # after the headline, in a page's title
_LONGEST_NOTE = 120  # characters


def read_html(path: Path, encoding: str | None) -> str:
    """The article's paragraphs. With no `encoding`, the page's own charset is used."""
    with opener(path)(path, "rb") as file:
        content = file.read(MAX_CHARACTERS + 1)
    if len(content) > MAX_CHARACTERS:
        raise too_large(path, MAX_CHARACTERS, "bytes")
    page = read_text(path, encoding) if encoding else html_to_unicode(None, content)[1]
    paragraphs = _article(page)
    # w3lib puts this character in the place of bytes that the page's charset doesn't have.
    has_bad_bytes = not encoding and page.count(REPLACEMENT) > content.count(REPLACEMENT.encode())
    if has_bad_bytes and any(REPLACEMENT in paragraph.text for paragraph in paragraphs):
        raise wrong_encoding(path)
    return body_text(paragraphs, path)


def _article(page: str) -> list[Paragraph]:
    # trafilatura's downloader, which is never used here, warns on import.
    warnings.filterwarnings("ignore", "SOCKS support")
    import trafilatura

    tree = trafilatura.load_html(page)
    if tree is None:
        return []
    titles = {" ".join(title.text_content().split()) for title in tree.iter("title", "h1")}
    titles |= {_SITE_NAME.sub("", title) for title in titles}
    for date in tree.xpath("//p//time"):
        date.tag = "span"  # or it is cut out of its sentence
    article: Any = trafilatura.bare_extraction(tree, include_comments=False, prune_xpath=_HIDDEN)
    if article is None:
        return []
    return [
        Paragraph(text, _is_label(text, tag, titles))
        for tag, block in _blocks(article.body)
        for text in split_at_breaks(block)
    ]


def _blocks(element: Element) -> Iterator[tuple[str, str]]:
    """Each stretch of text between the edges of paragraphs, cells and the like, with its tag."""
    parts = [_on_one_line(element.text)]
    for child in element:
        if child.tag == "lb":
            parts.append("\n")
        elif child.tag in _INLINE and element.tag != "body":
            parts.append(_on_one_line("".join(child.itertext())))
        else:
            yield element.tag, "".join(parts)
            yield from _blocks(child)
            parts = []
        parts.append(_on_one_line(child.tail))
    yield element.tag, "".join(parts)


def _on_one_line(text: str | None) -> str:
    return (text or "").replace("\n", " ")


def _is_label(text: str, tag: str, titles: set[str]) -> bool:
    if len(text) <= _LONGEST_NOTE and STORY_NOTE.match(text):
        return True
    return (tag == "head" or text in titles) and not text.endswith((".", "。"))
