"""The HTML pages. Jinja escapes every value, and each page's policy forbids loading anything."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from gistmill.record import Record
from gistmill.rouge.bootstrap import interval
from gistmill.rouge.measure import Measure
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
    result: dict[str, Any],
    dataset: dict[str, Any],
    checks: dict[str, Any],
    verdict: "Verdict",
    measure: Measure,
) -> str:
    from gistmill_flows.reports.plots import quality_against_speed

    finished = [line for line in result["leaderboard"] if "error" not in line]
    best: list[Example] = []
    worst: list[Example] = []
    if verdict.challenger:
        values = measure.value(verdict.challenger.scores)
        best, worst = _extremes(verdict.records, [verdict.challenger], values, measure)
    return _render(
        "retrain",
        result=result,
        dataset=dataset,
        checks=checks,
        scores=score_table(verdict, measure),
        plot=base64.b64encode(quality_against_speed(finished)).decode(),
        best=best,
        worst=worst,
    )


def comparison_page(verdict: "Verdict", measure: Measure) -> str:
    assert verdict.challenger and verdict.rival
    sides = [verdict.rival, verdict.challenger]
    gains = measure.value(verdict.challenger.scores) - measure.value(verdict.rival.scores)
    best, worst = _extremes(verdict.records, sides, gains, measure)
    scores = score_table(verdict, measure)[::-1]
    return _render("comparison", reason=verdict.reason, scores=scores, best=best, worst=worst)


def score_table(verdict: "Verdict", measure: Measure) -> list[dict[str, Any]]:
    """The challenger's scores at the gate, then its rival's."""
    keys = [record.text_key for record in verdict.records]
    return [
        {
            "model": showing.label,
            **{metric: round(v, 2) for metric, v in measure.means(showing.scores).items()},
            "interval": [round(end, 2) for end in interval(measure.value(showing.scores), keys)],
            "milliseconds": round(showing.milliseconds, 2),
        }
        for showing in (verdict.challenger, verdict.rival)
        if showing
    ]


def _extremes(
    records: Sequence[Record], showings: list["Showing"], values: np.ndarray, measure: Measure
) -> tuple[list[Example], list[Example]]:
    """The records with the highest values, and those with the lowest."""

    def side(showing: "Showing", index: int) -> Side:
        summary, score = showing.summaries[index], measure.value(showing.scores)[index]
        error = summary if isinstance(summary, Exception) else None
        return Side(showing.label, score, error, highlighted(records[index], summary, _CONTEXT))

    def examples(indices: np.ndarray) -> list[Example]:
        return [(records[i], [side(showing, i) for showing in showings]) for i in indices]

    order = np.argsort(-values, kind="stable")
    return examples(order[:_EXAMPLES]), examples(order[_EXAMPLES:][::-1][:_EXAMPLES])


def _render(name: str, **values: Any) -> str:
    return _TEMPLATES.get_template(f"{name}.html").render(values)
