"""Runs gistmill and each peer on the same input in one run, and prints the tables of docs/speed.md.

    python benchmarks/speed.py CORPORA [PART…]

CORPORA is the folder of public corpora. It needs the `benchmark` extra, and an idle machine.
"""

import argparse
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import speed_commands
import speed_encoder
import speed_library
import speed_waits
from speed_timing import Row


def gpu(corpora: Path, scratch: Path) -> Iterator[Row]:
    import speed_gpu

    return speed_gpu.rows(corpora)


ROWS = speed_library.ROWS | speed_encoder.ROWS | speed_commands.ROWS
PARTS = [*ROWS, *speed_waits.TABLES]


def ratios(names: list[str], corpora: Path, scratch: Path) -> Iterator[list[str]]:
    yield ["Work", "gistmill", "Against", "It takes", "Ratio"]
    for name in names:
        for work, ours, peer, theirs, unit in ROWS.get(name, gpu)(corpora, scratch):
            figures = (f"{float(f'{value:.3g}'):,g} {unit}" for value in (ours, theirs))
            yield [work, next(figures), peer, next(figures), f"{theirs / ours:.2f}×"]


def show(lines: Iterable[list[str]]) -> None:
    for number, cells in enumerate(lines):
        rule = "" if number else "\n" + "| --- " * len(cells) + "|"
        print(f"| {' | '.join(cells)} |{rule}", flush=True)
    print()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=lambda path: Path(path).resolve())
    parser.add_argument("parts", nargs="*", help=f"by default {', '.join(PARTS)}; or gpu")
    options = parser.parse_args()
    parts = options.parts or PARTS
    if unknown := set(parts) - {*PARTS, "gpu"}:
        parser.error(f"there is no part called {min(unknown)}")
    with TemporaryDirectory(prefix="gistmill-") as scratch:
        if names := [name for name in parts if name not in speed_waits.TABLES]:
            show(ratios(names, options.corpora, Path(scratch)))
        for name in parts:
            if name in speed_waits.TABLES:
                show(speed_waits.TABLES[name](options.corpora, Path(scratch)))
