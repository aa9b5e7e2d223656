"""Measures quality against the number of training records, and draws it.

    python benchmarks/quality_curve.py CORPUS [--sizes 100,1000] [--plot docs/quality_curve.png]

Rows are kept under --out, so the same command goes on after an interruption. Remove that folder
to measure again.
"""

import argparse
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from papers_runs import Bench, Row, means, objective, table

from gistmill import GistmillError

COLOURS = {"lead": "gray", "gist": "tab:blue", "deepgist": "tab:orange"}

Curves = dict[str, dict[int, Row]]  # by method, then by training records


def measure(bench: Bench, corpus: str, sizes: list[int]) -> Curves:
    """Each row has the objective alone. A size past the corpus's own becomes that."""
    available = len(bench.splits(corpus)["train"])
    sizes = sorted({min(size, available) for size in sizes})
    return {
        method: {size: objective(bench.rouge(corpus, method, records=size)) for size in sizes}
        for method in COLOURS
    }


def print_table(corpus: str, curves: Curves) -> None:
    columns = (*(f"`{method}`" for method in curves), "Gain of `deepgist`", "Its CPU seconds")
    line = table(f"The objective on `{corpus}`", "Records", *columns)
    for size, row in curves["deepgist"].items():
        scores = (f"{np.mean(rows[size]['scores']):.2f}" for rows in curves.values())
        line(f"{size:,}", *scores, *means(row, 2, less=curves["gist"][size]), row["seconds"])


def plot(corpus: str, curves: Curves, path: Path) -> None:
    figure = Figure(figsize=(6.5, 3.6), layout="constrained")
    panel = figure.add_subplot(title=corpus, xscale="log", xlabel="Training records")
    for method, rows in curves.items():
        scores = [np.mean(row["scores"]) for row in rows.values()]
        panel.plot([*rows], scores, "o-", color=COLOURS[method])
        place = max(rows), scores[-1]
        panel.annotate(method, place, (8, -3), textcoords="offset points", color=COLOURS[method])
    sizes = [*curves["gist"]]
    panel.set_xticks(sizes, [f"{size:,}" for size in sizes])
    panel.set_ylabel("Mean of ROUGE-1, -2 and -L")
    panel.minorticks_off()
    panel.grid(alpha=0.25)
    panel.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpus", type=Path, help="a folder with train, validation and test")
    parser.add_argument("--sizes", default="100,1000,10000,100000", help="by default, %(default)s")
    parser.add_argument("--out", type=Path, default=Path("workspace/quality"))
    parser.add_argument("--plot", type=Path, help="where to draw it")
    arguments = parser.parse_args()
    bench, corpus = Bench(arguments.corpus.parent, arguments.out, "cpu"), arguments.corpus.name
    try:
        curves = measure(bench, corpus, [*map(int, arguments.sizes.split(","))])
    except GistmillError as error:
        parser.exit(1, f"{error}\n")
    print_table(corpus, curves)
    if arguments.plot:
        plot(corpus, curves, arguments.plot)


if __name__ == "__main__":
    main()
