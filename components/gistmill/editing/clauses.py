"""Shortens a sentence by a leading or trailing clause, where that leaves its meaning as it was."""

import re
from collections.abc import Iterator

from gistmill.editing.budget import Budget
from gistmill.editing.slices import Slice
from gistmill.text.languages import Language
from gistmill.text.languages.editing_cues import ClauseCues, Cue
from gistmill.text.sentences import cleaned
from gistmill.text.splitting import Sentence

_MIN_WORDS = 7  # of what is kept; twice as many characters in unspaced text
_LONGEST_SENTENCE = 1000  # characters; the rules don't suit a longer one
_PUNCTUATION = ",，;；(-–—"
_MID_CLAUSE_WEIGHT = 0.8  # a trim where no punctuation stands must keep more to be preferred
_PAIRS = ("()", "（）", "[]", "【】", "《》", "“”", "「」")
_QUOTE_MARKS = '"“”'
_SPACE = re.compile(r"\s")


def trimmed(sentence: Sentence, whole: Slice, budget: Budget) -> Slice | None:
    """The most of `whole` that fits the budget and is still a sentence, if any part does.

    Args:
        sentence: The sentence to shorten.
        whole: Its untrimmed slice, which may start after a connective such as "However,".
        budget: The room that there is for it.
    """
    if len(sentence.text) > _LONGEST_SENTENCE:
        return None
    clean, language = cleaned(sentence.text), sentence.language
    text, cues = _SPACE.sub(" ", clean.text), language.clauses
    stop = "." if language.spaced else "。"

    def weighted_length(span: tuple[int, int]) -> float:
        start, end = span
        is_set_off = end == len(text) or text[end:].lstrip()[0] in _PUNCTUATION
        return (end - start) * (1 if is_set_off else _MID_CLAUSE_WEIGHT)

    starts = [*_starts(text, clean.edited_offset(whole.start), cues.leading, cues)]
    ends = [len(text), *(clause.start() for clause in cues.trailing.regex.finditer(text))]
    spans = [(start, end) for start in starts for end in ends if start < end]
    for start, end in sorted(spans, key=weighted_length, reverse=True):
        kept, rest = text[start:end].rstrip(f" {_PUNCTUATION}"), text[end:]
        offsets = clean.original_span(start, start + len(kept))
        part = Slice(whole.sentence, *offsets, stop if rest and not kept.endswith(stop) else "")
        if budget.size(sentence, part) > budget.limit or _is_too_short(kept, language):
            continue
        if not rest or _can_end(kept, rest, cues):
            return part
    return None


def without_occasion(sentence: Sentence, whole: Slice) -> Iterator[Slice]:
    """`whole` less its opening words on when, or to whom, the news was told, if they can go."""
    if len(sentence.text) > _LONGEST_SENTENCE:
        return
    clean, language = cleaned(sentence.text), sentence.language
    text, cues = _SPACE.sub(" ", clean.text), language.clauses
    _, *starts = _starts(text, clean.edited_offset(whole.start), cues.occasion, cues)
    for start in starts:
        kept = text[start:]
        stands_alone = cues.statement.is_in(kept) and not cues.needs_time.is_in(kept)
        if stands_alone and not _is_too_short(kept, language):
            yield whole._replace(start=clean.original_span(start, len(text))[0])


def _is_too_short(text: str, language: Language) -> bool:
    return language.count_words(text) < _MIN_WORDS * (1 if language.spaced else 2)


def _starts(text: str, start: int, opening: Cue, cues: ClauseCues) -> Iterator[int]:
    """The sentence's start, and the end of each `opening` clause that can go."""
    yield start
    while clause := opening.regex.match(text, start):
        if cues.essential.is_in(clause[0]) or not _is_balanced(clause[0]):
            return
        start = clause.end()
        yield start


def _can_end(kept: str, rest: str, cues: ClauseCues) -> bool:
    """Whether `kept` is a whole statement, and as true without the `rest`."""
    if cues.essential.is_in(rest) or cues.resumes.is_in(rest):
        return False
    if kept[-1] in ":：":
        return False  # the rest is what it announces
    if kept[0] in _QUOTE_MARKS and kept[-1] in _QUOTE_MARKS:
        return False  # the rest says who spoke
    if rest.lstrip()[0] not in _PUNCTUATION and cues.negation.is_in(kept):
        return False  # "He didn't vote" isn't "He didn't vote on Monday"
    return _is_balanced(kept) and cues.statement.is_in(kept) and not cues.unfinished.is_in(kept)


def _is_balanced(text: str) -> bool:
    pairs_match = all(text.count(pair[0]) == text.count(pair[1]) for pair in _PAIRS)
    return pairs_match and text.count('"') % 2 == 0
