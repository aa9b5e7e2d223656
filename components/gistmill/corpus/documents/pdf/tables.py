"""Finds the lines that end a table's cell, by the rule that is drawn under them."""

from collections import defaultdict

from gistmill.corpus.documents.pdf.lines import BAND, MAX_NEIGHBOURS, Line
from gistmill.corpus.documents.pdf.words import Rule

# Distances are in ems.
_MAX_DISTANCE = 1.15  # from the baseline down to the rule
_TOLERANCE = 0.2
_PADDING = 0.4  # an underline stops with its text, and a cell's border goes on


def mark_cell_ends(lines: list[Line], rules: list[Rule]) -> None:
    bands = defaultdict(list)
    for rule in rules:
        bands[rule.y // BAND].append(rule)
    for line in lines:
        band, em = line.baseline // BAND, line.size
        near = (rule for step in range(3) for rule in bands[band + step][:MAX_NEIGHBOURS])
        under = [rule for rule in near if 0 < rule.y - line.baseline < _MAX_DISTANCE * em]
        # A row's border may be drawn a cell at a time.
        ends = (line.left + _TOLERANCE * em, line.right + _PADDING * em)
        line.ends_cell = all(any(rule.left <= x <= rule.right for rule in under) for x in ends)
