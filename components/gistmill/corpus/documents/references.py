"""Marks the entries of a list of references, whose titles would pass for sentences."""

import re
from collections.abc import Iterable

from gistmill.corpus.documents.cues import REFERENCES
from gistmill.corpus.documents.prose import Paragraph

# An entry has a number in brackets, a year, an address or the code of its kind, such as [J].
_ENTRY = re.compile(
    r"^[\[［]\w{1,8}[\]］]|(?<!\d)(?:19|20)\d\d(?!\d)|https?:|www\.|[\[［][A-Z/]{1,5}[\]］]"
)
# A number in brackets and a year mark an entry even where no heading came first.
_CLEAR_ENTRY = re.compile(r"^[\[［]\d{1,3}[\]］].{,300}[ ,，.．(](?:19|20)\d\d(?:[,，.．:：)(]|$)")
_MAX_MISSES = 2  # paragraphs of prose in a row, after which the list is over


def mark_references(paragraphs: Iterable[Paragraph]) -> list[Paragraph]:
    """The same paragraphs, with the references and their heading marked as labels."""
    marked, misses = [], _MAX_MISSES
    for paragraph in paragraphs:
        entry = _ENTRY if misses < _MAX_MISSES else _CLEAR_ENTRY
        if REFERENCES.fullmatch(paragraph.text) or entry.search(paragraph.text):
            misses = 0
            paragraph = paragraph._replace(is_label=True)
        elif not paragraph.is_label:
            misses += 1
        marked.append(paragraph)
    return marked
