"""Chinese. A token is one character, and most words have one or two."""

import re
from dataclasses import replace

import regex

from gistmill.text.languages import en
from gistmill.text.languages.base import Cue, Language

_STOP_WORDS = (
    "的了着是在和与及或而但也都就又还很把被从向之其这那些我你您他她它们个吗呢吧啊呀嗯哦么"
    "這個們與從還著嗎麼"
)

_SAID = (
    "[说說问問喊叫称稱答]|[说說问問喊叫写寫答笑叹]道|表示|介绍|介紹|回忆|回憶|解释|解釋|强调|強調"
    "|指出|坦言|感叹|感嘆|感慨|补充|補充|认为|認為|(?:告诉|告訴)[^，。]{1,10}"
)
# Before a colon, the speaker belongs to the next quotation.
_SPEAKER = rf"(?<=[”’」』\"]) ?[^。！？：:“”「」\"]{{1,40}}?(?:{_SAID})(?:[。，,]|$)"
# A few words that are quoted in the middle of a clause, as in 喊着“救命！”跑了.
_MID_CLAUSE = r"(?<=[！？!?…][”」])(?<=\p{Han}[“「][^“「]{1,12})\p{Han}"
_AFTER_QUOTE = regex.compile(f"{_SPEAKER}|{_MID_CLAUSE}")

CHINESE = Language(
    code="zh",
    spaced=False,
    longest_quote=150,
    stop_words=frozenset(_STOP_WORDS),
    # The abbreviations in Chinese text are English ones.
    stop_rules=replace(en.STOP_RULES, after_quote=_AFTER_QUOTE),
    pairs=True,
    leans_back=Cue(r"^(?:[他她它]|对此|其中|否则)"),
    credit=re.compile(r"[（(]?(?:图源|图片来源|摄影)[:：].{,20}$"),
    aside=Cue(r"^[（(【]?(?:图为|图片|资料图|图源|来源|编辑|责任编辑|点击)", r"摄[）)]?$"),
)
