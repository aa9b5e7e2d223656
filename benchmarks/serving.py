"""The tables of docs/serving.md: python benchmarks/serving.py CORPORA [PART…]

It needs the program wrk. The parts are `speed`, `long`, `overload`, `swaps` and `neural`.
"""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import serving_load
import serving_swaps
from serving_setup import Bench

PARTS = serving_load.PARTS | {"swaps": serving_swaps.swaps}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("parts", nargs="*", default=[*PARTS])
    parser.add_argument("--seconds", type=int, default=5, help="of each turn under load")
    arguments = parser.parse_args()
    with TemporaryDirectory(prefix="gistmill-") as scratch:
        os.environ.update(GISTMILL_CACHE=scratch, MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT="true")
        bench = Bench.create(arguments.corpora, Path(scratch), arguments.seconds)
        for part in arguments.parts:
            for line in PARTS[part](bench):
                print(line, flush=True)
