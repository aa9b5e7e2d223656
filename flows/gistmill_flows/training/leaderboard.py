"""A retrain's leaderboard: a line for each method, with its figures or its `error`."""

from collections.abc import Iterable
from typing import Any

Line = dict[str, Any]


def ranked(lines: Iterable[Line]) -> list[Line]:
    """Best on validation first, and methods that failed last."""
    return sorted(lines, key=lambda line: -line.get("validation", {}).get("objective", -1))


def best_of(leaderboard: list[Line], *methods: str) -> Line:
    return next(line for line in leaderboard if line["method"] in methods)
