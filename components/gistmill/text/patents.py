"""Finds the section of a patent that states the invention."""

import re
from collections.abc import Sequence
from operator import attrgetter

from gistmill.text.languages import in_any_language
from gistmill.text.scripts import HAN_ONE_TO_TEN
from gistmill.text.words import normalize

_NUMBER = rf"^\W*(?:(?:\d+|[ivx]+|[a-z]|[{HAN_ONE_TO_TEN}]+)[\W_]+)?"
# A patent may keep its headings in another language than its text.
_INVENTION = re.compile(_NUMBER + in_any_language(attrgetter("patent_headings.invention")))
_NEXT = re.compile(_NUMBER + in_any_language(attrgetter("patent_headings.after_invention")))


def invention_section(sentences: Sequence[str]) -> range:
    """The indices of the sentences under that section's heading, or of all if there is none."""
    starts = [normalize(sentence[:100]) for sentence in sentences]
    for index, text in enumerate(starts):
        if heading := _INVENTION.match(text):
            # Text may follow the heading on its line.
            start = index if text[heading.end() :].strip() else index + 1
            later = range(index + 1, len(starts))
            end = next((other for other in later if _NEXT.match(starts[other])), len(starts))
            if start < end:
                return range(start, end)
    return range(len(sentences))
