"""Patterns for the parts of a document. Their words come from each language's `DocumentCues`."""

import re

from gistmill.text.languages import LANGUAGES, in_any_language
from gistmill.text.scripts import HAN_NUMBER, HAN_ONE_TO_TEN, PLAIN_CAPITALS, PLAIN_LOWER_CASE


def _cue(field: str) -> str:
    """A pattern for this field of `DocumentCues`, in any language."""
    return in_any_language(lambda language: getattr(language.document_cues, field))


# Lists

_ITEM_NUMBER = rf"(?:\d{{1,3}}|[{PLAIN_LOWER_CASE}A-Z]|[ivx]{{1,5}}|[IVX]{{1,5}})"
BULLET = re.compile(rf"[•·▪▫■□◦●○◆◇►▶➢➤✓✔❖‣∙◎★➔→]|[-–−+*∗°o](?: |$)|[-+](?=[{PLAIN_CAPITALS}])")
LIST_ITEM = re.compile(
    rf"{BULLET.pattern}|[①-⒛]|[\[［]\d{{1,3}}[\]］] (?![a-z])"
    rf"|(?:\(?{_ITEM_NUMBER}\)|{_ITEM_NUMBER}[./]|\d{{1,2}}(?:\.\d{{1,2}}){{1,4}}\.)(?: |$)"
    rf"|(?:[（(](?:\d{{1,2}}|{HAN_NUMBER})[）)]|\d{{1,2}}[）)．.、]|{HAN_NUMBER}、)(?![\d，。、])"
    rf"|{_cue('list_item')}"
)
# The end of a clause that introduces a list, or is in one.
LIST_CLAUSE_END = re.compile(rf"(?:[:：;；]|——|[;,] {_cue('conjunction')})$")

# Headings

SECTION_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2}){1,4}\.?(?:$| ?(?![a-z])[^\W\d])")
DIVISION = re.compile(_cue("division"))
RUN_IN_HEADING = re.compile(_cue("run_in_heading"))
NUMBERED_STEP = re.compile(rf"{_cue('numbered_step')} \w{{1,4}}[:.]")
ONE_WORD_HEADING = re.compile(rf"[A-Z]{{6,}}|{_cue('one_word_heading')}")
REFERENCES = re.compile(
    rf"(?i)(?:[\dIVX]{{1,4}}\.? ?|[{HAN_ONE_TO_TEN}]、)?{_cue('references')}[:：]?"
)

# Other text that is no prose

CAPTION = re.compile(_cue("caption"))
METADATA = re.compile(_cue("metadata"))
# The end of an entry in a table of contents: dots that lead to a page number.
DOT_LEADER = re.compile(r"(?:[.·…_] ?){4}(?:\d{1,4}|[ivxIVX]{1,5})$|(?:[.·] ){7}[.·]$")
# The name of a form's field, as in "Email: ...".
FIELD = re.compile(rf"[{PLAIN_CAPITALS}][\w-]{{1,15}}(?: \w{{1,15}}){{0,2}}: ")

PAGE_NUMERAL = r"(?:\d{1,4}|[ivx]{1,6}|[IVX]{1,6})"
_ORNAMENT = r"[-–—·|()\[\] ]*"
_PAGE_UNIT = f"(?: ?{_cue('after_page_number')})?"
PAGE_NUMBER = re.compile(
    rf"(?i:{_cue('before_page_number')})?{_ORNAMENT}{PAGE_NUMERAL}{_PAGE_UNIT}"
    rf"(?: ?(?:/|{_cue('before_page_count')}) ?\d+{_PAGE_UNIT})?{_ORNAMENT}"
)

# A short line around a news story: its time, original title, credit, editor or breadcrumbs.
_TIME = rf"(?:\d{{4}}[-/]\d\d?[-/]\d\d?|{_cue('date')}) ?\d\d:\d\d(?::\d\d)?"
STORY_NOTE = re.compile(
    rf"{_TIME}$|(?:{_TIME})?[-–(（【\[]? ?(?i:{_cue('note_label')}) ?[:：|/]|{_cue('credit')}"
)

# A PDF's fonts

BOLD_FONT = re.compile(rf"(?i)bold|black|demi|medi\b|bx\d|{_cue('bold_font')}".encode())
MISENCODED = {
    wrong: right
    for language in LANGUAGES
    for wrong, right in language.document_cues.misencoded.items()
}
