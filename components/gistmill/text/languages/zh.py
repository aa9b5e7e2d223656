"""Chinese. A token is one character, and most words have one or two."""

import re

import regex

from gistmill.text.languages.base import Cue, Language

_STOP_WORDS = (
    "的了着是在和与及或而但也都就又还很把被从向之其这那些我你您他她它们个吗呢吧啊呀嗯哦么"
    "這個們與從還著嗎麼"
)

CHINESE = Language(
    code="zh",
    spaced=False,
    stop_words=frozenset(_STOP_WORDS),
    # After a digit or a Latin letter, a dot marks a list item, a decimal or an abbreviation.
    not_an_end=regex.compile(r"[.．](?<=[0-9０-９A-Za-z].)(?! +[A-Z])"),
    pairs=True,
    leans_back=Cue(r"^(?:[他她它]|对此|其中|否则)"),
    credit=re.compile(r"[（(]?(?:图源|图片来源|摄影)[:：].{,20}$"),
    aside=Cue(r"^[（(【]?(?:图为|图片|资料图|图源|来源|编辑|责任编辑|点击)", r"摄[）)]?$"),
)
