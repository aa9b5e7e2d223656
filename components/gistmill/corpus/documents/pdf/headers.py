"""Removes running headers, running footers and page numbers. Here, all count as headers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from gistmill.corpus.documents.cues import PAGE_NUMBER, PAGE_NUMERAL
from gistmill.corpus.documents.pdf.lines import Line, Page
from gistmill.corpus.documents.prose import ends_with_stop

_MARGIN = 0.16  # of the page's height, at the top and at the bottom
_MAX_ROWS = 6  # in a header or a footer
_SAME_PLACE = 4  # points
_NEARBY = 4  # pages on each side
_MIN_SHARE = 0.4  # of those pages, as odd and even ones may differ
_SET_APART = 1.8  # ems between baselines

_OUTER_NUMBER = re.compile(r"^\d{1,4}(?![\d.)])|(?<![\d.])\d{1,4}$")
_VARYING = re.compile(rf"\b{PAGE_NUMERAL}\b|[\W\d]")


class _Row(NamedTuple):
    """The lines at one height."""

    lines: list[Line]
    depth: float  # points from the top edge, or from the bottom one
    wording: set[str]  # of each line, without numbers
    offsets: set[int]  # of the numbers that start or end a line, from the page's own number
    in_margin: bool
    set_apart: bool  # from the next row inward


def without_headers(pages: list[Page]) -> list[list[Line]]:
    """The lines of each page's body."""
    headers: set[Line] = set()
    for from_top in (True, False):
        edges = [_outer_rows(page, from_top) for page in pages]
        for index, rows in enumerate(edges):
            nearby = edges[max(index - _NEARBY, 0) : index] + edges[index + 1 : index + 1 + _NEARBY]
            headers.update(line for row in _header_rows(rows, nearby) for line in row.lines)
    return [[line for line in page.lines if line not in headers] for page in pages]


def _outer_rows(page: Page, from_top: bool) -> list[_Row]:
    """The rows nearest to one edge, from the outside in."""
    rows: dict[float, list[Line]] = defaultdict(list)
    depth = -page.height
    for line in sorted(page.lines, key=lambda line: line.baseline, reverse=not from_top):
        line_depth = line.baseline if from_top else page.height - line.baseline
        if line_depth - depth > _SAME_PLACE:
            depth = line_depth
        rows[depth].append(line)
    depths = [*rows, float("inf")]
    return [
        _Row(
            rows[depth],
            depth,
            {_VARYING.sub("", line.text) for line in rows[depth]},
            {int(n) - line.page for line in rows[depth] for n in _OUTER_NUMBER.findall(line.text)},
            in_margin=depth < _MARGIN * page.height,
            set_apart=inner - depth > _SET_APART * rows[depth][0].size,
        )
        for depth, inner in pairwise(depths[: _MAX_ROWS + 1])
    ]


def _header_rows(rows: list[_Row], nearby: list[list[_Row]]) -> list[_Row]:
    found: list[_Row] = []
    for row in rows:
        if not _is_header(row, nearby, outermost=not found):
            break
        found.append(row)
    # Where the body repeats too, as in a batch of letters, only a gap shows where it starts.
    if len(found) < len(rows) and _repeat_count(rows[len(found)], nearby):
        while found and not found[-1].set_apart:
            found.pop()
    return found


def _is_header(row: _Row, nearby: list[list[_Row]], outermost: bool) -> bool:
    if all(PAGE_NUMBER.fullmatch(line.text) for line in row.lines):
        return (row.in_margin and row.set_apart) or _repeat_count(row, nearby) > 0
    if not row.in_margin and not (outermost and row.set_apart):
        return False
    # The body's first line may recur by chance, but then most pages have other words there.
    repeats = _repeat_count(row, nearby)
    is_usual = repeats >= _MIN_SHARE * len(list(_rows_at_same_height(row, nearby)))
    is_sentence = any(ends_with_stop(line.text) for line in row.lines)
    is_enough = repeats > 1 or (repeats and row.in_margin and (row.set_apart or not is_sentence))
    if is_usual and is_enough:
        return True
    # A header that names its section changes, but its place and its page number identify it.
    may_be_header = row.in_margin and row.set_apart and not is_sentence
    return may_be_header and (_is_header_place(row, nearby) or _has_page_number(row, nearby))


def _has_page_number(row: _Row, nearby: list[list[_Row]]) -> bool:
    return sum(bool(row.offsets & other.offsets) for other in _rows_at_same_height(row, nearby)) > 1


def _rows_at_same_height(row: _Row, pages: list[list[_Row]]) -> Iterator[_Row]:
    return (other for rows in pages for other in rows if abs(other.depth - row.depth) < _SAME_PLACE)


def _repeat_count(row: _Row, nearby: list[list[_Row]]) -> int:
    """On how many of the pages the row's longest line stands at the same height."""
    longest = max(row.wording, key=lambda wording: (len(wording), wording))
    return sum(longest in other.wording for other in _rows_at_same_height(row, nearby))


def _is_header_place(row: _Row, nearby: list[list[_Row]]) -> bool:
    others = list(_rows_at_same_height(row, nearby))
    repeated = sum(_repeat_count(other, [others]) > 1 for other in others)
    return all(other.set_apart for other in others) and repeated >= max(2, len(others) / 2)
