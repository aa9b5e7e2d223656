"""Rows of CSV, TSV, Excel and Parquet files."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from gistmill.corpus.columns import KNOWN_NAMES, header_names, missing_column, normalized_name
from gistmill.corpus.files import Row, extension, lines, open_text, parsing
from gistmill.corpus.options import ReadOptions
from gistmill.errors import GistmillError
from gistmill.text.limits import MAX_LINE

_DELIMITERS = ",;\t|"
_OFTEN_UNQUOTED = "\t|"  # most files with these delimiters quote nothing
_PARQUET_BUFFER = 2**20  # bytes; by default a whole file's columns are read ahead
_HEADER_ROWS = 30  # the header is looked for in this many rows


class Header(NamedTuple):
    row: int
    cells: list[str]
    delimiter: str = ""

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


def delimited_rows(path: Path, options: ReadOptions) -> Iterator[Row]:
    csv.field_size_limit(MAX_LINE)
    with open_text(path, options.encoding) as file:
        rest = lines(file, path)
        top = list(islice(rest, _HEADER_ROWS))
        if not any(map(str.strip, top)):
            return
        delimiters = "\t" + _DELIMITERS if extension(path) == ".tsv" else _DELIMITERS
        candidates = [
            Header(row, _stripped(next(csv.reader([line], delimiter=d, skipinitialspace=True))), d)
            for row, line in enumerate(top)
            for d in delimiters
        ]
        header = _find_header(candidates, path, options) or _no_header(candidates, path, options)
        spaced = f"{header.delimiter} " in top[header.row]
        yield from _records(chain(top[header.row + 1 :], rest), header, spaced, path)


def _records(body: Iterator[str], header: Header, spaced: bool, path: Path) -> Iterator[Row]:
    record_lines: list[str] = []  # of the record being read

    def recorded_lines() -> Iterator[str]:
        for line in body:
            record_lines.append(line)
            yield line

    reader = csv.reader(
        recorded_lines(), delimiter=header.delimiter, strict=True, skipinitialspace=spaced
    )
    advice = "quote the whole cell and double its own quotes"
    while True:
        first = header.row + reader.line_num + 2
        record_lines.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = None
        if _is_unquoted(record_lines, cells, header):
            for number, line in enumerate(record_lines, first):
                yield from _row(f"line {number}", _split(line, header), header)
        elif (
            cells is None and len(record_lines) > 1
        ):  # there is no telling where the next row begins
            raise GistmillError(f"{path}, line {first}: a quote is left open; {advice}.")
        elif cells is None:
            yield f"line {first}", f"a stray quote; {advice}"
        elif _may_span_rows(cells, header):
            last = first + len(record_lines) - 1
            raise GistmillError(
                f"{path}, lines {first} to {last}: these could be one quoted "
                "cell, or rows whose texts have quotes. Save the table as CSV, Excel or JSON Lines."
            )
        else:
            yield from _row(f"line {first}", cells, header)


def _is_unquoted(lines: list[str], cells: list[str] | None, header: Header) -> bool:
    """Whether the quotes in these lines belong to the text. `cells` is None if they don't pair."""
    if header.delimiter not in _OFTEN_UNQUOTED:
        return False
    if len(lines) == 1:
        return cells is None or (len(cells) < len(header.cells) and _is_row(lines[0], header))
    are_rows = len(header.cells) > 1 and all(
        _is_row(line, header) for line in filter(str.strip, lines)
    )
    return are_rows and (cells is None or (len(lines) > 2 and _may_span_rows(cells, header)))


def _may_span_rows(cells: list[str], header: Header) -> bool:
    """Whether a cell of several lines has a delimiter in its first or last, besides an indent."""
    if header.delimiter not in _OFTEN_UNQUOTED:
        return False
    split = (cell.split("\n") for cell in cells if "\n" in cell)
    return any(header.delimiter in lines[0].lstrip() + lines[-1].lstrip() for lines in split)


def _is_row(line: str, header: Header) -> bool:
    return len(_split(line, header)) == len(header.cells)


def _split(line: str, header: Header) -> list[str]:
    return line.rstrip("\r\n").split(header.delimiter)


def excel_rows(path: Path, options: ReadOptions) -> Iterator[Row]:
    from python_calamine import CalamineWorkbook

    with parsing(path, "an Excel workbook"), CalamineWorkbook.from_path(path) as workbook:
        sheets = {
            name: workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for name in workbook.sheet_names
        }
    tops = {
        name: [
            Header(n, _stripped(map(cell_text, row))) for n, row in enumerate(rows[:_HEADER_ROWS])
        ]
        for name, rows in sheets.items()
        if rows
    }
    headers = {name: h for name, top in tops.items() if (h := _find_header(top, path, options))}
    if len(headers) > 1:
        raise GistmillError(
            f"{path} has texts on sheets {', '.join(headers)}. Save each as a file."
        )
    if tops and not headers:
        _no_header(next(iter(tops.values())), path, options)
    for name, header in headers.items():
        for number, cells in islice(enumerate(sheets[name], 1), header.row + 1, None):
            yield from _row(f"row {number}", [cell_text(cell) for cell in cells], header)


def parquet_rows(path: Path, options: ReadOptions) -> Iterator[Row]:
    from pyarrow import parquet

    with (
        parsing(path, "Parquet", whole=False),
        parquet.ParquetFile(path, pre_buffer=False, buffer_size=_PARQUET_BUFFER) as file,
    ):
        rows = chain.from_iterable(batch.to_pylist() for batch in file.iter_batches(256))
        for number, row in enumerate(rows, 1):
            if any(value is not None for value in row.values()):
                yield f"row {number}", {name: cell_text(value) for name, value in row.items()}


def cell_text(value: Any) -> Any:
    """A typed cell as a person would see it."""
    if isinstance(value, float):
        return "" if value != value else str(value).removesuffix(".0")
    return str(value) if isinstance(value, int | Decimal | date | time | timedelta) else value


def _stripped(cells: Iterable[str]) -> list[str]:
    return [cell.strip() for cell in cells]


def _row(where: str, cells: Sequence[str], header: Header) -> Iterator[Row]:
    """The cells by their columns' names. A blank row or a repeated header yields nothing."""
    if any(map(str.strip, cells[len(header.cells) :])):
        yield where, f"more cells than columns; quote any cell that holds {header.delimiter!r}"
    elif any(map(str.strip, cells)) and _stripped(cells) != header.cells:
        padded = chain(cells, [""] * len(header.cells))
        yield where, {name: cell for name, cell in zip(header.cells, padded, strict=False) if name}


def _find_header(candidates: list[Header], path: Path, options: ReadOptions) -> Header | None:
    """The first row that names the required column."""
    names = header_names(options)

    def is_header(row: Header) -> bool:
        cell_names = {normalized_name(cell) for cell in row.cells if len(cell) < 100}
        if not cell_names & names:
            return False
        # Below a row as wide as itself, a lone match is a value, such as "article" for a type.
        above = [h for h in candidates if h.row < row.row and h.delimiter == row.delimiter]
        is_widest = all(h.filled < max(row.filled, 2) for h in above)
        return is_widest or len(cell_names & (names | KNOWN_NAMES)) > 1

    found = list(filter(is_header, candidates))
    # A title such as "Articles" names the column too, but has no other cell.
    header = next(chain((h for h in found if h.filled > 1), found), None)
    for cell, count in Counter(header.cells if header else ()).items():
        if cell and count > 1:
            raise GistmillError(f"{path} has two columns named {cell!r}. Rename one.")
    return header


def _no_header(candidates: list[Header], path: Path, options: ReadOptions) -> NoReturn:
    rows = [[cell for cell in candidate.cells if cell] for candidate in candidates]
    likeliest = next(chain((row for row in rows if len(row) > 1), filter(None, rows)), [])
    raise GistmillError(f"{path}: {missing_column(options.required, likeliest)}")
