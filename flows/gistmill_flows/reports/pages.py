"""The HTML pages. Jinja escapes every value, and each page's policy forbids loading anything."""

import base64
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from gistmill.record import Record
from gistmill.summary import Summary
from gistmill_flows.reports.highlights import Piece, highlighted

if TYPE_CHECKING:
    from gistmill_registry.gate import Showing, Verdict

_EXAMPLES = 3
_CONTEXT = 250
_TEMPLATES = Environment(
    loader=PackageLoader("gistmill_flows.reports"), autoescape=True, undefined=StrictUndefined
)


@dataclass(frozen=True)
class Side:
    """One model's summary of an example."""

    label: str
    score: float
    error: Exception | None
    documents: list[list[Piece]]


Example = tuple[Record, list[Side]]


def summary_page(record: Record, summary: Summary, model: str) -> str:
    documents = highlighted(record, summary)
    return _render("summary", record=record, summary=summary, model=model, documents=documents)


def retrain_page(
    result: dict[str, Any], dataset: dict[str, Any], checks: dict[str, Any], verdict: "Verdict"
) -> str:
    from gistmill_flows.reports.plots import plain_style, quality_against_speed

    finished = [line for line in result["leaderboard"] if "error" not in line]
    with plain_style():
        plot = quality_against_speed(finished)
    ours = verdict.challenger
    best, worst = _extremes([ours], ours.values) if ours else ([], [])
    return _render(
        "retrain",
        result=result,
        dataset=dataset,
        checks=checks,
        scores=score_table(ours, verdict.rival),
        plot=base64.b64encode(plot).decode(),
        best=best,
        worst=worst,
    )


def comparison_page(first: "Showing", second: "Showing", reason: str) -> str:
    best, worst = _extremes([first, second], second.values - first.values)
    scores = score_table(first, second)
    return _render("comparison", reason=reason, scores=scores, best=best, worst=worst)


def score_table(*showings: "Showing | None") -> list[dict[str, Any]]:
    return [
        {
            "model": showing.label,
            **{metric: round(mean, 2) for metric, mean in showing.means.items()},
            "interval": showing.interval,
            "milliseconds": round(showing.milliseconds, 2),
        }
        for showing in filter(None, showings)
    ]


def _extremes(showings: list["Showing"], values: np.ndarray) -> tuple[list[Example], list[Example]]:
    """The records with the highest values, and those with the lowest."""
    records = showings[0].records

    def side(showing: "Showing", index: int) -> Side:
        summary, score = showing.summaries[index], showing.values[index]
        error = summary if isinstance(summary, Exception) else None
        return Side(showing.label, score, error, highlighted(records[index], summary, _CONTEXT))

    def examples(indices: np.ndarray) -> list[Example]:
        return [(records[i], [side(showing, i) for showing in showings]) for i in indices]

    order = np.argsort(-values, kind="stable")
    return examples(order[:_EXAMPLES]), examples(order[_EXAMPLES:][::-1][:_EXAMPLES])


def _render(name: str, **values: Any) -> str:
    return _TEMPLATES.get_template(f"{name}.html").render(values)
