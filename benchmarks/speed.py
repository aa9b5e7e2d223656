"""Runs gistmill and each peer on the same input, in one run, and prints the ratios.

    python benchmarks/speed.py CORPORA [ROW…]

CORPORA is the folder of public corpora. It needs the `benchmark` extra, and an idle machine.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import speed_commands
import speed_library

ROWS = speed_library.ROWS | speed_commands.ROWS

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("rows", nargs="*", help=f"of: {', '.join(ROWS)}; by default all")
    options = parser.parse_args()
    print("| Work | gistmill | Against | It takes | Ratio |\n| --- | --- | --- | --- | --- |")
    with TemporaryDirectory(prefix="gistmill-") as scratch:
        for name in options.rows or ROWS:
            for work, ours, peer, theirs, unit in ROWS[name](
                options.corpora.resolve(), Path(scratch)
            ):
                cells = (
                    work,
                    f"{ours:.3g} {unit}",
                    peer,
                    f"{theirs:.3g} {unit}",
                    f"{theirs / ours:.2f}×",
                )
                print(f"| {' | '.join(cells)} |", flush=True)
