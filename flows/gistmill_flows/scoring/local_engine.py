"""Summarizes chunks in order on this machine, and on every core once the batch proves large."""

import sys
from collections.abc import Iterator

from gistmill.corpus import Entry
from gistmill_flows.runtime.process_pool import parallel_map
from gistmill_flows.scoring.chunks import ChunkScorer, ScoredChunk


def run_locally(scorer: ChunkScorer, stream: Iterator[list[Entry]]) -> Iterator[ScoredChunk]:
    return parallel_map(scorer.score, stream, _worth_more_processes)


def _worth_more_processes(seconds: float) -> bool:
    # torch spreads its own work over the cores.
    return seconds > 1 and "torch" not in sys.modules
