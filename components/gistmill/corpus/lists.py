"""A list written in one cell: as JSON, or as pandas writes a Python list or a numpy array."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

# The closing quote is optional, so that an open one is scanned only once.
_STRING = "|".join(rf"{quote}(?:[^{quote}\\]++|\\.)*+{quote}?" for quote in "'\"")
_ITEM_END = rf"(?P<end>{_STRING}|None|nan|\.\.\.|[\])])(?P<gap>\s++(?![,\])]))?"
_NUMPY = re.compile(rf"{_ITEM_END}|(?:array|np\.str_)(?=\()|,\s++dtype=[^)]{{1,20}}")


def parsed_list(cell: str) -> list[Any] | str:
    """The list in a cell, or the cell itself if it holds none."""
    for parse in (json.loads, _parse_repr):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            if isinstance(parsed := parse(cell), list):
                return parsed
    return cell


def _parse_repr(cell: str) -> Any:
    """Reads a printed list or array, after adding the commas that numpy leaves out."""

    def as_python(match: re.Match[str]) -> str:
        end = "None" if match["end"] == "nan" else match["end"] or ""
        return f"{end}," if match["gap"] else end

    return ast.literal_eval(_NUMPY.sub(as_python, cell))
