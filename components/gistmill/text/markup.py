"""Takes tags and entities out of a text, and leaves what only looks like them."""

import heapq
import html
import re
from collections.abc import Iterator
from html.entities import html5

from gistmill.text.edits import Edit, EditedText
from gistmill.text.languages.base import word_set
from gistmill.text.scripts import CJK_PAIR
from gistmill.text.transcripts import noise_tag_edits

_BLOCKS = word_set("""
address article aside blockquote body caption center dd details dialog div dl dt fieldset
figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup html legend li main menu nav ol
optgroup option p pre section summary table tbody td tfoot th thead tr ul
""")
_BREAKS = word_set("br hr")
_HIDDEN = word_set("iframe noscript script style svg template title")  # their content is no text
_INLINE = word_set("""
a abbr acronym area audio b base bdi bdo big button canvas cite code col colgroup data del dfn em
embed font i img input ins kbd label link map mark meta nobr object output param picture q rp rt
ruby s samp select small source span strike strong sub sup textarea time track tt u var video wbr
""")
_ELEMENTS = _BLOCKS | _BREAKS | _HIDDEN | _INLINE
_NEED_NO_END_TAG = word_set("br hr li p")

_ATTRIBUTES = r"""[\s/](?>(?:[^<>=]+|= ?"[^"]*"|= ?'[^']*'|=){0,100})"""
_TAG = re.compile(
    rf"<(?P<closes>/?)(?P<name>[A-Za-z][A-Za-z0-9:-]*+)(?P<attributes>{_ATTRIBUTES}|)>"
    r"|<!--|<(?i:!doctype|\?xml)[^<>]*+>"
)
_END_TAGS = {name: re.compile(rf"</{name}\s*>", re.IGNORECASE) for name in _HIDDEN}
_VALUED_ATTRIBUTE = re.compile(r"""[a-z]{2}=["'\w#/]|= ?["']""", re.IGNORECASE)

_ENTITY = r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|(?P<name>[A-Za-z][A-Za-z0-9]{1,31}));"
_ENTITIES = re.compile(_ENTITY)
_ENTITIES_AND_SPACES = re.compile(rf"{_ENTITY}|[ \t\r\n]{{2,}}|[\t\r\n]")
_SPACES = re.compile(r"[ \t\r\n]+")
_PARAGRAPH_BREAK = "\n\n"


def plain_text(text: str) -> str:
    """The text as it is summarized: without HTML's tags, and with its entities decoded."""
    return without_markup(text).text


def without_markup(text: str) -> EditedText:
    """The plain text, which can map its offsets back to the original."""
    if is_html(text):
        return EditedText(text, _html_edits(text))
    entities = _text_edits(text, 0, len(text), _ENTITIES) if "&" in text else ()
    return EditedText(text, heapq.merge(entities, noise_tag_edits(text)))


def is_html(text: str) -> bool:
    """Whether it has markup that prose wouldn't, unlike "the <table> tag" and "a<b or c>d"."""
    if "<" not in text:
        return False
    if "-->" in text.partition("<!--")[2]:
        return True
    for tag in _TAG.finditer(text):
        if (name := _element(tag)) in _ELEMENTS:
            attributes = tag["attributes"].strip()
            if _VALUED_ATTRIBUTE.search(attributes) or attributes == "/":
                return True
            # <P> alone is as likely a type's parameter.
            if not attributes and (tag["closes"] or (name in _NEED_NO_END_TAG and tag[0] != "<P>")):
                return True
    return False


def _element(tag: re.Match[str]) -> str | None:
    """The tag's name if it is HTML's own or a custom element's, unlike <unk> and <Object>."""
    name = tag["name"] or ""
    if (name.islower() or name.isupper()) and name.lower() in _ELEMENTS:
        return name.lower()
    return name if name.islower() and ("-" in name or ":" in name) else None


def _html_edits(text: str) -> Iterator[Edit]:
    """Inside a block other than <pre>, any run of white space is one space, as in a browser."""
    done, open_blocks, is_preformatted, after_space = 0, 0, False, True
    for start, end, name, closes in html_tags(text):
        collapses = open_blocks > 0 and not is_preformatted
        if collapses and after_space and (spaces := _SPACES.match(text, done, start)):
            yield done, spaces.end(), ""
            done = spaces.end()
        if done < start:
            pattern = _ENTITIES_AND_SPACES if collapses else _ENTITIES
            yield from _text_edits(text, done, start, pattern)
            after_space = text[start - 1].isspace()
        yield start, end, _PARAGRAPH_BREAK if name in _BLOCKS or name in _BREAKS else ""
        if name in _BLOCKS:
            open_blocks = max(open_blocks - 1, 0) if closes else open_blocks + 1
        if name == "pre":
            is_preformatted = not closes
        done = end


def html_tags(text: str) -> Iterator[tuple[int, int, str, bool]]:
    """Each tag's span and name, and whether it closes. Last comes an empty one at the text's end.

    The span of a comment or a hidden element includes its content.
    """
    position = 0
    while tag := _TAG.search(text, position):
        name, position = _element(tag), tag.end()
        if tag[0] == "<!--":
            end = text.find("-->", position)
            position = end + len("-->") if end >= 0 else len(text)
        elif name in _HIDDEN and not tag["closes"] and not tag[0].endswith("/>"):
            end_tag = _END_TAGS[name].search(text, position)
            position = end_tag.end() if end_tag else len(text)
        if name or not tag["name"]:
            yield tag.start(), position, name or "", bool(tag["closes"])
    yield len(text), len(text), "", False


def _text_edits(text: str, start: int, end: int, pattern: re.Pattern[str]) -> Iterator[Edit]:
    """Decodes entities, and shortens whatever spaces the pattern finds."""
    for match in pattern.finditer(text, start, end):
        if match[0][0] != "&":
            around = text[match.start() - 1] + text[match.end() : match.end() + 1]
            yield *match.span(), "" if "\n" in match[0] and CJK_PAIR.match(around) else " "
        elif not match["name"] or f"{match['name']};" in html5:
            yield *match.span(), html.unescape(match[0]).replace("\u00a0", " ")
