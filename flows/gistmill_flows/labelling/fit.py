"""Whether a summary can be a label of its text."""

from gistmill.source import Source
from gistmill.text.languages import UNKNOWN, detect_language
from gistmill.text.words import tokenize
from gistmill_flows.data.overlap import overlap

_SURELY_SAME_LANGUAGE = 0.8  # of a summary's words in the text; detection errs on a list of names
_OPENING = 30  # sentences that tell a text's language

# Each way not to fit, as `label` counts it, and as a message says it.
MISFITS = {
    "in another language": "it is not in its text's language",
    "unrelated": "it shares few words with its text",
    "no shorter": "it is no shorter than its text",
}


def misfit_of(summary: str, source: Source, min_overlap: float) -> str | None:
    """One of `MISFITS`, or None if the summary fits. Many of the last two would fail a retrain."""
    shared = overlap(source, [summary])
    if shared < _SURELY_SAME_LANGUAGE and _is_in_another_language(summary, source):
        return "in another language"
    if shared < min_overlap:
        return "unrelated"  # such as a refusal, or another row's summary
    if len(tokenize(summary)) >= sum(len(sentence.tokens) for sentence in source.sentences):
        return "no shorter"
    return None


def _is_in_another_language(summary: str, source: Source) -> bool:
    opening = " ".join(sentence.text for sentence in source.sentences[:_OPENING])
    expected = UNKNOWN, source.language.code, detect_language([opening])
    return detect_language([summary]) not in expected
