"""The HTML pages. Jinja escapes every value, and each page's policy forbids loading anything."""

import base64
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from gistmill.record import Record
from gistmill.summary import Summary
from gistmill_flows.reports.highlights import Piece, highlighted

if TYPE_CHECKING:  # `summarize --html` shouldn't wait for MLflow
    from gistmill_registry.judging.evaluation import Evaluation
    from gistmill_registry.judging.gate import Verdict
    from gistmill_registry.judging.leaderboard import Leaderboard

REPORT_FILE = "report.html"  # among a retrain's artifacts in MLflow

_EXAMPLES = 3  # of the best records, and of the worst
_CONTEXT = 250  # characters that an example shows beside a picked sentence
_TEMPLATES = Environment(
    loader=PackageLoader("gistmill_flows.reports"), autoescape=True, undefined=StrictUndefined
)


@dataclass(frozen=True)
class ExampleSummary:
    """One model's summary of an example record."""

    label: str
    score: float
    error: Exception | None
    documents: list[list[Piece]]


Example = tuple[Record, list[ExampleSummary]]


def summary_page(record: Record, summary: Summary, model: str) -> str:
    documents = highlighted(record, summary)
    return _render("summary", record=record, summary=summary, model=model, documents=documents)


def retrain_page(
    result: object, data: object, leaderboard: "Leaderboard", verdict: "Verdict"
) -> str:
    """`result` and `data` are a `RetrainResult` and its `PreparedData`, for the template."""
    from gistmill_flows.reports.plots import plain_style, quality_against_speed

    with plain_style():
        plot = quality_against_speed(leaderboard.lines)
    ours = verdict.challenger
    best, worst = _best_and_worst([ours], ours.objectives) if ours else ([], [])
    return _render(
        "retrain",
        result=result,
        data=data,
        leaderboard=leaderboard,
        evaluations=verdict.evaluations,
        slices=_slices(verdict.evaluations),
        plot=base64.b64encode(plot).decode(),
        best=best,
        worst=worst,
    )


def comparison_page(first: "Evaluation", second: "Evaluation", reason: str) -> str:
    both = [first, second]
    best, worst = _best_and_worst(both, second.objectives - first.objectives)
    return _render(
        "comparison", reason=reason, evaluations=both, slices=_slices(both), best=best, worst=worst
    )


def _slices(evaluations: list["Evaluation"]) -> object:
    from gistmill_registry.judging.slices import slices

    return slices(evaluations)


def _best_and_worst(
    evaluations: list["Evaluation"], values: np.ndarray
) -> tuple[list[Example], list[Example]]:
    """The records with the highest values, and those with the lowest."""
    records = evaluations[0].records

    def summary_of(evaluation: "Evaluation", index: int) -> ExampleSummary:
        summary, score = evaluation.summaries[index], evaluation.objectives[index]
        error = summary if isinstance(summary, Exception) else None
        documents = highlighted(records[index], summary, _CONTEXT)
        return ExampleSummary(evaluation.label, score, error, documents)

    def examples(indices: np.ndarray) -> list[Example]:
        return [(records[i], [summary_of(each, i) for each in evaluations]) for i in indices]

    order = np.argsort(-values, kind="stable")
    return examples(order[:_EXAMPLES]), examples(order[_EXAMPLES:][::-1][:_EXAMPLES])


def _render(name: str, **values: Any) -> str:
    return _TEMPLATES.get_template(f"{name}.html").render(values)
