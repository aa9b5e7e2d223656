"""The model card that a version shows in MLflow's UI."""

from typing import Any

from gistmill.text.limits import MAX_CHARACTERS


def model_card(
    name: str,
    line: dict[str, Any],
    floor: dict[str, Any],
    dataset: dict[str, Any],
    test: list[dict[str, Any]],
    reason: str,
) -> str:
    """Markdown. It holds figures and checked names only, never users' text."""
    sizes = dataset["records"]
    languages = ", ".join(f"{code} ({count:,})" for code, count in dataset["languages"].items())
    tuned = [line] if floor is line or "error" in floor else [line, floor]
    rows = [("validation", each["method"], each["validation"]) for each in tuned]
    rows += [("test", scores["model"], scores) for scores in test]
    # A list, because MLflow draws a table with no room between its columns.
    listed = "\n".join(
        f"- {model} on {split}: **{s['objective']:.2f}** "
        f"({s['rouge1']:.2f} / {s['rouge2']:.2f} / {s['rougeL']:.2f})"
        for split, model, s in rows
    )
    return f"""\
**Method:** {line["method"]}. **Length:** {line["length"]}.

**Data:** {name}/{dataset["version"]}, with {sizes["train"]:,} training, {sizes["validation"]:,} \
validation and {sizes["test"]:,} test records. Languages: {languages}.

**Objective** (ROUGE-1 / -2 / -L):

{listed}

**Verdict:** {reason}

**Speed:** {line["milliseconds"]:.2f} ms a record, on the machine that trained it.

**Limits:** It picks sentences and rewrites none, so a summary can lack their context. ROUGE counts
shared words, not truth. The scores hold for text like this dataset's. A record may have up to
{MAX_CHARACTERS:,} characters.
"""
