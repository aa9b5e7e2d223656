"""Rows of CSV, TSV, Excel and Parquet files."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from gistmill.corpus.columns import missing_column, plain, text_names
from gistmill.corpus.files import Row, extension, lines, open_text, parsing
from gistmill.corpus.options import ReadOptions
from gistmill.errors import GistmillError
from gistmill.limits import MAX_LINE

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 30  # rows


class Header(NamedTuple):
    row: int
    cells: list[str]
    delimiter: str = ""


def delimited_rows(path: Path, options: ReadOptions) -> Iterator[Row]:
    csv.field_size_limit(MAX_LINE)
    with open_text(path, options.encoding) as file:
        rest = lines(file, path)
        top = list(islice(rest, _HEADER_WITHIN))
        if not any(map(str.strip, top)):
            return
        delimiters = "\t" + _DELIMITERS if extension(path) == ".tsv" else _DELIMITERS
        candidates = [
            Header(row, _stripped(next(csv.reader([line], delimiter=d, skipinitialspace=True))), d)
            for row, line in enumerate(top)
            for d in delimiters
        ]
        header = _find_header(candidates, path, options) or _no_header(candidates, path)
        reader = csv.reader(
            chain(top[header.row + 1 :], rest),
            delimiter=header.delimiter,
            strict=True,
            skipinitialspace=f"{header.delimiter} " in top[header.row],
        )
        where = f"line {header.row + 2}"
        try:
            for cells in reader:
                yield from _row(where, cells, header)
                where = f"line {header.row + reader.line_num + 2}"
        except csv.Error as error:
            # Past a stray quote there is no telling where rows begin.
            raise GistmillError(
                f"{path}, {where}: {error}. Quote the whole cell and double its own quotes."
            ) from error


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
        name: [Header(n, _stripped(map(_text, row))) for n, row in enumerate(rows[:_HEADER_WITHIN])]
        for name, rows in sheets.items()
        if rows
    }
    headers = {name: h for name, top in tops.items() if (h := _find_header(top, path, options))}
    if len(headers) > 1:
        raise GistmillError(
            f"{path} has texts on sheets {', '.join(headers)}. Save each as a file."
        )
    if tops and not headers:
        _no_header(next(iter(tops.values())), path)
    for name, header in headers.items():
        for number, cells in islice(enumerate(sheets[name], 1), header.row + 1, None):
            yield from _row(f"row {number}", [_text(cell) for cell in cells], header)


def parquet_rows(path: Path, options: ReadOptions) -> Iterator[Row]:
    from pyarrow import parquet

    with parsing(path, "Parquet", whole=False), parquet.ParquetFile(path) as file:
        rows = chain.from_iterable(batch.to_pylist() for batch in file.iter_batches(256))
        for number, row in enumerate(rows, 1):
            if any(value is not None for value in row.values()):
                yield f"row {number}", {name: _text(value) for name, value in row.items()}


def _text(value: Any) -> Any:
    """A typed cell as a person would see it."""
    if isinstance(value, float):
        return "" if value != value else str(value).removesuffix(".0")
    return str(value) if isinstance(value, int | Decimal | date | time | timedelta) else value


def _stripped(cells: Iterable[str]) -> list[str]:
    return [cell.strip() for cell in cells]


def _row(where: str, cells: Sequence[str], header: Header) -> Iterator[Row]:
    """Nothing for a blank row or a repeat of the header."""
    if any(map(str.strip, cells[len(header.cells) :])):
        yield where, f"more cells than columns; quote any cell that holds {header.delimiter!r}"
    elif any(map(str.strip, cells)) and _stripped(cells) != header.cells:
        padded = chain(cells, [""] * len(header.cells))
        yield where, {name: cell for name, cell in zip(header.cells, padded, strict=False) if name}


def _find_header(candidates: list[Header], path: Path, options: ReadOptions) -> Header | None:
    """The first row that names the text column."""
    names = text_names(options)
    found = [h for h in candidates if any(len(c) < 100 and plain(c) in names for c in h.cells)]
    # A title such as "Articles" names the column too, but has no other cell.
    header = next(chain((h for h in found if sum(map(bool, h.cells)) > 1), found), None)
    for cell, count in Counter(header.cells if header else ()).items():
        if cell and count > 1:
            raise GistmillError(f"{path} has two columns named {cell!r}. Rename one.")
    return header


def _no_header(candidates: list[Header], path: Path) -> NoReturn:
    rows = [[cell for cell in candidate.cells if cell] for candidate in candidates]
    likeliest = next(chain((row for row in rows if len(row) > 1), filter(None, rows)), [])
    raise GistmillError(f"{path}: {missing_column('documents', likeliest)}")
