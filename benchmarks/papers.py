"""Prints the tables of docs/papers.md.

    python benchmarks/papers.py CORPORA [TABLE ...] [--out FOLDER] [--profile gpu]

Rows and checkpoints are kept under --out, so the same command goes on after an interruption.
Remove that folder to measure again.
"""

import argparse
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from unittest.mock import patch

from papers_extracts import extracts, query, topics, words
from papers_runs import Bench, Row, means, scored, table

from gistmill import GistmillError, Summarizer
from gistmill.length import Length
from gistmill.methods.kmeans import ENCODERS
from gistmill.rouge.measure import Measure

ROUGE = ("ROUGE-1", "ROUGE-2", "ROUGE-L")
UNTRAINED = {"epochs": 0, "most_passages": 1}
SCENARIOS = {
    "4: encoder-decoder and MMR": {},
    "2: encoder-decoder": {"mmr": False},
    "3: MMR": {"encoder_decoder": False},
    "1: neither": {"encoder_decoder": False, "mmr": False},
}
ABLATIONS = {
    "PatBertSum": {},
    "a: head-tail": {"structure": False},
    "b: structure": {"head_tail": False},
    "BertSum": {"head_tail": False, "structure": False},
    "BertSum on the whole text": {"head_tail": False, "structure": False, "section": False},
}


def against_lead(
    bench: Bench, corpus: str, method: str, variants: Mapping[str, Any], **fixed: Any
) -> dict[str, Row]:
    line = table(f"{method} on {corpus}", "", *ROUGE, "Gain over LEAD", "Length", "CPU seconds")
    lead = bench.rouge(corpus, "lead")
    line("LEAD", *means(lead), "", lead["lengths"][0], lead["seconds"])
    rows = {}
    for name, switches in variants.items():
        row = rows[name] = bench.rouge(corpus, method, profile=bench.profile, **fixed | switches)
        gain = " / ".join(means(row, less=lead))
        line(name, *means(row), gain, row["lengths"][0], row["seconds"])
    return rows


def cnn(bench: Bench) -> None:
    variants = SCENARIOS | {"4, untrained": UNTRAINED, "4, with cues": {"cues": True}}
    rows = against_lead(bench, "cnn", "hybrid", variants)
    three = bench.rouge("cnn", "lead", Length("sentences", 3))
    print("\nLEAD at three sentences:", *means(three), sep="  ")
    print("Scenario 4 over that:", *means(rows[next(iter(rows))], less=three), sep="  ")


def vietnews(bench: Bench) -> None:
    variants = {"Scenario 4": {}, "Untrained": UNTRAINED, "With cues": {"cues": True}}
    against_lead(bench, "vietnews", "hybrid", variants)


def large(bench: Bench) -> None:
    """With the `cpu` profile, this much takes about an hour of one core."""
    more = {"most_passages": 20_000, "most_steps": 0, "epochs": 2} if bench.profile == "cpu" else {}
    against_lead(bench, "vietnews-large", "hybrid", {"Scenario 4": more})


def patents(bench: Bench) -> None:
    encoders = {
        "us-patents": "google-bert/bert-base-multilingual-cased",
        "zh-patents": "google-bert/bert-base-chinese",
    }
    for corpus, encoder in encoders.items():
        variants = ABLATIONS | {"PatBertSum, untrained": UNTRAINED}
        rows = against_lead(bench, corpus, "patbertsum", variants, encoder=encoder)
        print()
        for other in ("BertSum", "BertSum on the whole text", "PatBertSum, untrained"):
            print(f"PatBertSum over {other}:", *means(rows["PatBertSum"], less=rows[other]))


def _untuned(bench: Bench, corpus: str, method: str, **params: Any) -> Row:
    """At the paper's settings and four sentences, with the stock tokenizer's scores too."""

    def compute() -> Row:
        test = bench.splits(corpus)["test"]
        model = Summarizer.untrained(method, params)
        summaries = model.summarize_sources(test, Length("sentences", 4))
        stock = Measure("stock").score([source.record for source in test], summaries)
        return scored(test, summaries) | {"stock": stock.tolist()}

    precision = os.environ.get("GISTMILL_PRECISION")
    return bench.remembered([corpus, method, params, precision], compute)


def kmeans(bench: Bench) -> None:
    columns = (*ROUGE[:2], "Stock ROUGE-1", "Stock ROUGE-2", "CPU seconds")
    line = table("kmeans on vietnamese-mds, K = 4", "", *columns)
    encoders = (*ENCODERS, "vinai/phobert-base", "NlpHUST/vibert4news-base-cased")
    runs: dict[str, tuple[str, dict[str, str]]] = {e: ("kmeans", {"encoder": e}) for e in encoders}
    runs |= {name: (name, {}) for name in ("lead", "lexrank", "textrank", "lsa", "kl")}
    for name, (method, params) in runs.items():
        try:
            row = _untuned(bench, "vietnamese-mds", method, **params)
        except GistmillError:
            line(name, "can't be had", *[""] * 4)
        else:
            line(name, *means(row)[:2], *means(row | {"scores": row["stock"]})[:2], row["seconds"])


def precision(bench: Bench) -> None:
    usual = _untuned(bench, "vietnamese-mds", "kmeans", encoder=ENCODERS[0])
    with patch.dict(os.environ, GISTMILL_PRECISION="fp32"):
        exact = _untuned(bench, "vietnamese-mds", "kmeans", encoder=ENCODERS[0])
    same = sum(a == b for a, b in zip(usual["summaries"], exact["summaries"], strict=True))
    print(f"\nkmeans gives the same summary in fp32 for {same} of {len(exact['texts'])} records.")


TABLES = {
    run.__name__: run
    for run in (cnn, vietnews, large, patents, kmeans, precision, extracts, query, topics, words)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpora", type=Path, help="the folder that holds a folder for each corpus")
    parser.add_argument("tables", nargs="*", help=f"any of {', '.join(TABLES)}; by default, all")
    parser.add_argument("--out", type=Path, default=Path("workspace/papers"))
    parser.add_argument("--profile", choices=("cpu", "gpu"), default="cpu")
    arguments = parser.parse_args()
    if wrong := set(arguments.tables) - set(TABLES):
        parser.error(f"there is no table {wrong.pop()!r}")
    bench = Bench(arguments.corpora, arguments.out, arguments.profile)
    try:
        for name in arguments.tables or TABLES:
            TABLES[name](bench)
    except GistmillError as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
