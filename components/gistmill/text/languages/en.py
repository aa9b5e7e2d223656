"""English."""

import re

import Stemmer

from gistmill.text.languages.base import Cue, Language, stops, word_set

_STOP_WORDS = """
a about above after again against all also am an and any are aren as at be because been before
being below between both but by can could couldn d did didn do does doesn doing don down during
each few for from further had hadn has hasn have haven having he her here hers herself him himself
his how i if in into is isn it its itself just ll m may me might more most must my myself no nor
not now of off on once only or other our ours ourselves out over own re s said same say says shall
she should shouldn so some such t than that the their theirs them themselves then there these they
this those through to too under until up upon ve very was wasn we were weren what when where which
while who whom whose why will with would wouldn you your yours yourself yourselves
"""

_TITLES = "Adm|Capt|Cmdr|Col|Cpl|Det|Dr|Gen|Gov|Lt|Maj|Mr|Mrs|Ms|Pfc|Prof|Rep|Rev|Sen|Sgt|Spc"
_AFTER_A_TIME = r" (?:[A-Z][a-z]+day|[ECMP][SD]?T|GMT|UTC)\b"
_NOT_AN_END = stops(
    (rf"\b(?:{_TITLES})", ""),
    (r"\b(?:FIGS?|Figs?|Nos?|Pat|Ser|Vol)", r" ?(?:\d|No)"),
    (r"\b[ap]", rf"m\.{_AFTER_A_TIME}"),
    (r"\b[ap]\.m", _AFTER_A_TIME),
    # Initials that touch a dateline.
    (r"\)[A-Z]", r"[A-Z]\."),
    (r"\)(?:[A-Z]\.){1,8}[A-Z]", ""),
)

_LEANS_BACK = Cue(
    r"^(?:\w+, )?(?i:he|she|they|his|her|their|its|these|those|such|both|that)\b",
    r"^(?:It|This)(?:'s| also| was| has| had| will| would| came| comes| means| said)\b",
    r"[\"”] (?:he|she|they) (?:said|says|added|told|wrote)\b",
)
_ASIDE = Cue(
    r"^(?i:video|caption|source|read|read more|related|watch|see also|editor's note) ?:",
    r"^By [A-Z]\S+ [A-Z]\S+(?:, [\w ]+)?\.?$",
    r"contributed to this (?:report|story)|All rights reserved|Getty Images",
    r"Click here|click here|»$",
    r"\((?:pictured|left|right|centre|center)\)",
)


def _stem(word: str) -> str:
    # A Snowball stemmer keeps state, so threads can't share one.
    return Stemmer.Stemmer("english", 0).stemWord(word)


ENGLISH = Language(
    code="en",
    stop_words=word_set(_STOP_WORDS),
    not_an_end=_NOT_AN_END,
    stem=_stem,
    leans_back=_LEANS_BACK,
    credit=re.compile(r"\(?(?i:photo|photograph|image|picture|credit) ?(?::|by )"),
    aside=_ASIDE,
)
