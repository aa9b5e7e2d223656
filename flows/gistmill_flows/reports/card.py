"""The model card that a version shows in MLflow's UI."""

from typing import Any

from gistmill.limits import MAX_CHARACTERS

_METRICS = ("objective", "rouge1", "rouge2", "rougeL")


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
    table = "\n".join(
        f"| {split} | {model} | {' | '.join(f'{scores[metric]:.2f}' for metric in _METRICS)} |"
        for split, model, scores in rows
    )
    return f"""\
**Method:** {line["method"]}. **Length:** {line["length"]}.

**Data:** {name}/{dataset["version"]}, with {sizes["train"]:,} training, {sizes["validation"]:,} \
validation and {sizes["test"]:,} test records. Languages: {languages}.

| Split | Model | Objective | ROUGE-1 | ROUGE-2 | ROUGE-L |
| --- | --- | --- | --- | --- | --- |
{table}

**Verdict:** {reason}

**Speed:** {line["milliseconds"]:.2f} ms a record, on the machine that trained it.

**Limits:** It picks sentences and rewrites none, so a summary can lack their context. ROUGE counts
shared words, not truth. The scores hold for text like this dataset's. A record may have up to
{MAX_CHARACTERS:,} characters.
"""
