"""Draws the quality table: a panel for each corpus."""

import math
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from papers_runs import Row

from gistmill.rouge.bootstrap import interval

ORACLE = "oracle"

_COLUMNS = 3


def plot(results: dict[str, dict[str, Row]], path: Path) -> None:
    names = sorted(
        {name for rows in results.values() for name in rows} - {ORACLE},
        key=lambda name: (not name.startswith("gist"), name),
    )
    height = math.ceil(len(results) / _COLUMNS)
    figure = Figure(figsize=(10, height * (0.8 + 0.2 * len(names))), layout="constrained")
    for number, (corpus, rows) in enumerate(results.items()):
        panel = figure.add_subplot(height, _COLUMNS, number + 1, title=corpus)
        for name, row in rows.items():
            scores = np.array(row["scores"])[:, 0]
            if name == ORACLE:
                panel.axvline(scores.mean(), color="black", linestyle="--", linewidth=1)
            else:
                colour = "tab:blue" if name.startswith("gist") else "gray"
                panel.hlines(names.index(name), *interval(scores, row["texts"]), colour)
                panel.plot(scores.mean(), names.index(name), "o", color=colour)
        panel.set_yticks(range(len(names)), names if number % _COLUMNS == 0 else [])
        panel.set_ylim(len(names) - 0.5, -0.5)
        panel.grid(alpha=0.25)
        panel.spines[["top", "right"]].set_visible(False)
    figure.supxlabel("ROUGE-1 F1, with its 95% interval. The dashed line is the oracle.")
    figure.savefig(path, dpi=100)
