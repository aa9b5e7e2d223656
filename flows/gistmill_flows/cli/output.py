"""Prints results. Users' text stays text: no markup, and no escape reaches the terminal."""

import json
import logging
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from gistmill_registry.store.credentials import redacted

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class SafeFormatter(logging.Formatter):
    """Keeps control characters and the passwords in URLs out of log lines."""

    def format(self, record: logging.LogRecord) -> str:
        return redacted(_printable(super().format(record)))


def _printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def say(text: str = "") -> None:
    print(_printable(text), flush=True)


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False), flush=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    cells = [list(header), *([" ".join(_cell(v).splitlines()) for v in row] for row in rows)]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = [
            cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
        ]
        say("  ".join(padded).rstrip())


def print_scores(subject: str, rows: Iterable[Sequence[Any]], *more: str) -> None:
    """Each row is a name, its scores, the objective's interval, and the cells of `more` columns."""
    metrics = ("rouge1", "rouge2", "rougeL")
    print_table(
        [subject, "objective", "95% interval", "ROUGE-1", "ROUGE-2", "ROUGE-L", *more],
        [
            [name, s["objective"], "{:.2f} to {:.2f}".format(*ends), *map(s.get, metrics), *rest]
            for name, s, ends, *rest in rows
        ],
    )


def pause_notice(name: str) -> str:
    return f"Automatic promotion is paused after a rollback, until: gistmill promote {name} VERSION"


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return "-" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)


def _width(text: str) -> int:
    """In a terminal's columns, of which a Chinese character takes two."""
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)
