"""Measures every method on every corpus, and rebuilds the table and plot of docs/quality.md.

    python benchmarks/quality.py FOLDER [--corpora A,B] [--methods A,B] [--page docs/quality.md]

Rows are kept under --out, so the same command goes on after an interruption. Remove that folder
to measure again.
"""

import argparse
import io
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np
from papers_runs import Bench, Row, means, scored, table
from quality_plot import ORACLE, plot

from gistmill import GistmillError, Summarizer
from gistmill.methods import get_method, method_table
from gistmill.rouge.measure import METRICS
from gistmill.rouge.oracle import oracle

CORPORA = "vietnews,cnn,vietnamese-mds,vims,zh-news,zh-meetings,us-patents,qmsum,zh-patents"
BASELINES = ("lead", "lexrank", "textrank")
# A small encoder and little training, so that one core can fill these methods' rows.
_SMALL = {"encoder": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "depth": 2}
SETTINGS: dict[str, dict[str, Any]] = {
    "kmeans": _SMALL | {"layer": -1},
    "hybrid": _SMALL | {"most_passages": 1000, "most_steps": 150},
    "patbertsum": _SMALL | {"most_passages": 1000, "most_steps": 250},
}
UNTRAINED = "gist, untrained"
MARK = "<!-- benchmarks/quality.py writes what follows. -->\n"


def measure(bench: Bench, corpus: str, methods: Sequence[str]) -> dict[str, Row]:
    """A row for each method that runs here, then untrained `gist` and the oracle."""
    test = bench.splits(corpus)["test"]  # read first, so that no method's time includes it

    def untrained() -> Row:
        return scored(test, Summarizer.untrained("gist").summarize_sources(test))

    def with_references() -> Row:
        picks = (sorted(oracle(source, range(len(source)), METRICS[:2])) for source in test)
        texts = ([s.sentences[i].text for i in ids] for s, ids in zip(test, picks, strict=True))
        return scored(test, ["\n".join(sentences) for sentences in texts])

    bounds = {
        name: bench.remembered([corpus, name], compute)
        for name, compute in ((UNTRAINED, untrained), (ORACLE, with_references))
    }
    rows = {}
    for method in methods:
        print(f"{corpus}: {method}", file=sys.stderr)
        try:
            rows[method] = bench.rouge(corpus, method, **SETTINGS.get(method, {}))
        except GistmillError as error:
            print(f"Left out: {error}", file=sys.stderr)
    return rows | bounds


def overview(results: dict[str, dict[str, Row]]) -> None:
    """Each method's ROUGE-1 on each corpus, and the gain of `gist` over the best baseline."""
    line = table("ROUGE-1", "Method", *(f"`{corpus}`" for corpus in results))
    corpora = [*results.values()]
    names = sorted({name for rows in corpora for name in rows})  # so that ties keep one order
    for name in sorted(names, key=lambda name: -sum(rouge1(rows, name) for rows in corpora)):
        cells = (f"{rouge1(rows, name):.1f}" if name in rows else "" for rows in corpora)
        line(name if name in (ORACLE, UNTRAINED) else f"`{name}`", *cells)
    line("Gain of `gist`", *map(gain_over_baselines, corpora))


def rouge1(rows: dict[str, Row], name: str) -> float:
    return np.mean(rows[name]["scores"], axis=0)[0] if name in rows else 0.0


def gain_over_baselines(rows: dict[str, Row]) -> str:
    baselines = [name for name in BASELINES if name in rows]
    if not baselines or "gist" not in rows:
        return ""
    best = max(baselines, key=lambda name: rouge1(rows, name))
    return means(rows["gist"], less=rows[best])[0]


def details(corpus: str, rows: dict[str, Row]) -> None:
    title = f"`{corpus}`: {len(rows[ORACLE]['texts']):,} records"
    line = table(title, "Method", "ROUGE-1", "ROUGE-2", "ROUGE-L", "Tuned length", "CPU seconds")
    for name, row in sorted(rows.items(), key=lambda item: -np.mean(item[1]["scores"])):
        if lengths := row.get("lengths"):
            length = "by fold" if len(set(lengths)) > 1 else lengths[0].replace("None", "its own")
            line(f"`{name}`", *means(row), length, row["seconds"])
        else:
            line(name, *means(row), "", "")


def publish(results: dict[str, dict[str, Row]], page: Path | None) -> None:
    with redirect_stdout(io.StringIO()) as compact:
        overview(results)
    print(compact.getvalue())
    for corpus, rows in results.items():
        details(corpus, rows)
    if page:
        prose = page.read_text("utf-8").partition(MARK)[0] if page.exists() else ""
        page.write_text(prose + MARK + compact.getvalue(), "utf-8")
        plot(results, page.with_suffix(".png"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path, help="holds a folder for each corpus")
    parser.add_argument("--corpora", default=CORPORA, help="by default, %(default)s")
    parser.add_argument(
        "--methods", default=",".join(sorted(method_table())), help="by default, all"
    )
    parser.add_argument("--out", type=Path, default=Path("workspace/quality"))
    parser.add_argument("--page", type=Path, help="a page to update; the plot goes beside it")
    arguments = parser.parse_args()
    bench, methods = Bench(arguments.folder, arguments.out, "cpu"), arguments.methods.split(",")
    try:
        for method in methods:
            get_method(method)
        results = {name: measure(bench, name, methods) for name in arguments.corpora.split(",")}
    except GistmillError as error:
        parser.exit(1, f"{error}\n")
    publish(results, arguments.page)


if __name__ == "__main__":
    main()
