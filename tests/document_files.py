"""Builds small PDF, Word and HTML files."""

import math
import textwrap
from typing import NamedTuple

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

WIDTH, HEIGHT = 600, 800
LEADING = 12
NAMESPACES = (
    f"{nsdecls('w', 'm')} xmlns:mc='http://schemas.openxmlformats.org/markup-compatibility/2006'"
)


class Text(NamedTuple):
    """Words on a page, from its top left. A Chinese character is 1 em wide, and others half."""

    words: str
    x: float
    y: float
    size: float = 10
    degrees: float = 0
    bold: bool = False


class Rule(NamedTuple):
    left: float
    right: float
    y: float
    words: str = ""


def column(lines, x=60, y=150, size=10, leading=LEADING):
    """Lines one under another. An empty line leaves a gap, and spaces indent."""
    return [
        Text(line.strip(), x + (len(line) - len(line.lstrip())) * size / 2, y + n * leading, size)
        for n, line in enumerate(lines)
        if line
    ]


def wrapped(paragraph, width=60):
    return textwrap.wrap(paragraph, width, break_on_hyphens=False)


def write_pdf(path, *pages, locked=False):
    """Each page is a list of `Text` and `Rule`, drawn in that order, or None for a scan."""
    letters = sorted({letter for page in pages for text in page or () for letter in text.words})
    codes = {letter: code for code, letter in enumerate(letters, 33)}
    pairs = "".join(f"<{code:02x}><{c.encode('utf-16-be').hex()}>" for c, code in codes.items())
    widths = " ".join("1000" if letter >= "\u2e80" else "500" for letter in letters)
    font = (
        "<</Type/Font/Subtype/Type1/BaseFont/{}/ToUnicode 3 0 R"
        f"/FirstChar 33/LastChar {32 + len(codes)}/Widths[{widths}]"
        f"/Encoding<</Differences[33{'/x' * len(codes)}]>>>>"
    )
    kids = " ".join(f"{6 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        _stream(f"begincmap {len(codes)} beginbfchar {pairs} endbfchar endcmap"),
        font.format("Times-Roman"),
        font.format("Times-Bold"),
    ]
    for page in pages:
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {WIDTH} {HEIGHT}]"
            f"/Resources<</Font<</F0 4 0 R/F1 5 0 R>>>>/Contents {len(objects) + 2} 0 R>>"
        )
        picture = f"{WIDTH} 0 0 {HEIGHT} 0 0 cm BI /W 1/H 1/CS/G/BPC 8 ID a EI"
        drawn = picture if page is None else "\n".join(_drawn(text, codes) for text in page)
        objects.append(_stream(drawn))
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    key = f"<{'ab' * 32}>"
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O{key}/U{key}>>" if locked else ""
    trailer = f"trailer<</Root 1 0 R/Size {len(objects) + 1}{lock}>>\nstartxref\n{len(body)}\n%%EOF"
    path.write_bytes(f"{body}xref\n0 {len(objects) + 1}\n{table}{trailer}".encode())
    return path


def _stream(content):
    return f"<</Length {len(content)}>>\nstream\n{content}\nendstream"


def _drawn(text, codes):
    if isinstance(text, Rule):
        return f"{text.left} {HEIGHT - text.y} {text.right - text.left} 0.5 re f"
    cos, sin = math.cos(math.radians(text.degrees)), math.sin(math.radians(text.degrees))
    matrix = f"{cos:.3f} {sin:.3f} {-sin:.3f} {cos:.3f} {text.x} {HEIGHT - text.y}"
    string = bytes(codes[letter] for letter in text.words).hex()
    return f"BT /F{text.bold:d} {text.size} Tf {matrix} Tm <{string}> Tj ET"


def run(words, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t xml:space='preserve'>{words}</w:t></w:r>"


def paragraph(*parts, properties=""):
    """Each part is XML, or else the words of a run."""
    content = "".join(part if part.startswith("<") else run(part) for part in parts)
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def write_word(path, *blocks, styles=""):
    """The blocks and the styles are XML."""
    document = docx.Document()
    document.element.body[:0] = parse_xml(f"<w:body {NAMESPACES}>{''.join(blocks)}</w:body>")
    document.styles.element.extend(parse_xml(f"<w:styles {NAMESPACES}>{styles}</w:styles>"))
    document.save(path)
    return path


def write_html(path, body, head="", encoding="utf-8"):
    path.write_bytes(f"<html><head>{head}</head><body>{body}</body></html>".encode(encoding))
    return path
