"""Keeps a spreadsheet from running a CSV's text as a formula, by a leading apostrophe."""

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def escape_cell(value: str) -> str:
    return f"'{value}" if value.startswith(_FORMULA_STARTS) else value


def unescape_cell(value: str) -> str:
    """The text of a CSV cell, without any apostrophe that `score` put before it."""
    return value[1:] if value.startswith("'") and value[1:].startswith(_FORMULA_STARTS) else value
