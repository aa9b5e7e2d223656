"""The wording that a language uses for the parts of a PDF, a Word file or a web page."""

from collections.abc import Mapping
from typing import NamedTuple

from gistmill.text.scripts import PLAIN_CAPITALS

# What follows the word "Table" in a caption, unlike in "Table 2 shows".
CAPTION_NUMBER = rf" ?(?:[A-Z]?\d+(?:[.-] ?\d+)*+|[IVX]+\b)(?: ?[:.–—|-]| [{PLAIN_CAPITALS}]|$)"
# What follows the word "Chapter" in a heading, unlike in "Chapter 2 shows".
DIVISION_NUMBER = rf" (?:\d[\d.]*|[IVXL]+\b|[A-Z]\b)(?:$| ?[.:–—-]| [{PLAIN_CAPITALS}])"
# What follows the word "Keywords".
METADATA_MARK = r" ?[:：—–.]"


class DocumentCues(NamedTuple):
    """Each string is a regular expression for `re`, or empty if the language has no such cue.

    A file is read before its language is known, so the cues of every language apply to it.
    """

    # These match from the start of a paragraph.
    caption: str = ""  # "Table 2: "
    division: str = ""  # a numbered part of a law or a book: "Chapter IV"
    run_in_heading: str = ""  # a heading before its text: "2.1 Terms of Office. "
    list_item: str = ""  # an item's number, where it has a word in it
    metadata: str = ""  # what a journal prints beside a paper: "Keywords:"
    credit: str = ""  # a picture's credit that has no colon: "Photo by "

    # These match words alone. The reader adds the numbers and punctuation around them.
    references: str = ""  # the heading of a list of references
    one_word_heading: str = ""  # "Abstract"
    numbered_step: str = ""  # "Step", in a heading such as "Step 2: Drain the tank."
    conjunction: str = ""  # "and", before the last item of a list
    note_label: str = ""  # "Photo" in "Photo: Ann Reed", or another note around a news story
    date: str = ""  # a date, where it has words in it
    before_page_number: str = ""  # "Page", in "Page 2 of 9"
    after_page_number: str = ""
    before_page_count: str = ""  # "of"

    bold_font: str = ""  # the name of a font that serves as bold, and doesn't say so
    misencoded: Mapping[str, str] = {}  # characters that PDFs give in the place of others
