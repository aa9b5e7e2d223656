"""The model card that a version shows in MLflow's UI."""

from gistmill.text.limits import MAX_CHARACTERS
from gistmill_registry.judging.gate import Verdict
from gistmill_registry.judging.leaderboard import LeaderboardLine


def model_card(
    line: LeaderboardLine,
    baseline: LeaderboardLine | None,
    verdict: Verdict,
    reason: str,
    *,
    dataset: str,
    sizes: dict[str, int],
    languages: dict[str, int],
    references: str | None = None,
) -> str:
    """Markdown for the model of `line`. It holds figures and names, never a document's text.

    `dataset` is NAME/VERSION. `sizes` and `languages` count its records by split and by language.
    `references` says who wrote them, if some are labels, with each name as a code span.
    """
    mix = ", ".join(f"{code} ({count:,})" for code, count in languages.items())
    tuned = [line, baseline] if baseline and baseline != line else [line]
    rows = [("validation", each.method, each.validation) for each in tuned]
    rows += [("test", each.label, each.means) for each in verdict.evaluations]
    # A list, because MLflow draws a table with no room between its columns.
    listed = "\n".join(
        f"- {model} on {split}: **{s['objective']:.2f}** "
        f"({s['rouge1']:.2f} / {s['rouge2']:.2f} / {s['rougeL']:.2f})"
        for split, model, s in rows
    )
    unproven = "**Unproven:** too few test texts were judged.\n\n" if verdict.unproven else ""
    taught = "**Judged against a teacher**, on model-labelled references.\n\n"
    caveats = unproven + (taught if verdict.model_labelled else "")
    sources = f"\n\n**References:** {references}" if references else ""
    return f"""\
{caveats}**Method:** {line.method}. **Length:** {line.length}.

**Data:** {dataset}, with {sizes["train"]:,} training, {sizes["validation"]:,} \
validation and {sizes["test"]:,} test records. Languages: {mix}.{sources}

**Objective** (ROUGE-1 / -2 / -L):

{listed}

**Verdict:** {reason}

**Speed:** {line.milliseconds:.2f} ms a record, on the machine that trained it.

**Limits:** It picks sentences and rewrites none, so a summary can lack their context. ROUGE counts
shared words, not truth. The scores hold for text like this dataset's. A record may have up to
{MAX_CHARACTERS:,} characters.
"""
