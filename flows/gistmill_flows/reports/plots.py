"""Plots, drawn without pyplot so that a notebook's own figures and backend are left alone."""

import io
from collections.abc import Sequence
from contextlib import AbstractContextManager
from itertools import accumulate

import optuna
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gistmill.tuning.study import Tuned
from gistmill_registry.judging.leaderboard import LeaderboardLine

_BLUE, _GREY, _ORANGE = "#2563a8", "#98a2b0", "#d9730d"


def plain_style() -> AbstractContextManager[None]:
    """For drawing and saving. The user's matplotlibrc may ask for LaTeX, or for white lines."""
    return style.context("default")


def study_plots(tuned: Tuned) -> dict[str, Figure]:
    """Optuna's history, and each parameter's importance once there are trials enough to tell."""
    scored = [trial for trial in tuned.trials if trial.scores]
    numbers, values = [t.number for t in scored], [t.scores["objective"] for t in scored]
    figure, axes = _figure("trial", "objective")
    axes.scatter(numbers, values, color=_GREY, s=16, label="trial")
    axes.step(
        numbers, list(accumulate(values, max)), where="post", color=_BLUE, label="best so far"
    )
    chosen = tuned.trials[tuned.chosen]
    axes.scatter(chosen.number, chosen.scores["objective"], color=_ORANGE, zorder=3, label="chosen")
    axes.legend(frameon=False)
    plots = {"history": figure}
    if len(set(values)) >= 5 and (
        importances := optuna.importance.get_param_importances(tuned.study)
    ):
        plots["importance"], axes = _figure("importance", "")
        axes.barh([*importances][::-1], [*importances.values()][::-1], color=_BLUE)
    return plots


def quality_against_speed(leaderboard: Sequence[LeaderboardLine]) -> bytes:
    """An SVG image."""
    figure, axes = _figure("milliseconds a record", "objective on validation")
    for line in leaderboard:
        x, y = max(line.milliseconds, 0.01), line.objective
        low, high = line.interval
        axes.vlines(x, low, high, color=_GREY)
        axes.scatter(x, y, color=_BLUE, zorder=3)
        axes.annotate(line.method, (x, y), xytext=(6, 4), textcoords="offset points")
    slowest = max(line.milliseconds for line in leaderboard)
    if slowest > 30 * min(line.milliseconds for line in leaderboard):
        axes.set_xscale("log")
        axes.margins(x=0.15)
    else:
        axes.set_xlim(0, 1.2 * slowest)
    figure.savefig(image := io.BytesIO(), format="svg", metadata={"Date": None})
    return image.getvalue()


def _figure(x: str, y: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(7, 3.4), layout="constrained")
    axes = figure.add_subplot(xlabel=x, ylabel=y)
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes
