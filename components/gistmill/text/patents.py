"""Finds the section of a patent that states the invention."""

import re
from collections.abc import Sequence

from gistmill.text.words import normalize

_NUMBER = r"^\W*(?:(?:\d+|[ivx]+|[a-z]|[一二三四五六七八九十]+)[\W_]+)?"
_ENGLISH_END = r"[\s\d.]*(?:$|:)"
_CHINESE_END = r"\s*(?:$|[:：】\]\s。])"
_INVENTION = re.compile(
    _NUMBER
    + rf"(?:(?:(?:本?发明|本?实用新型)的?(?:内容|概述|概要|简述)|(?:發明|新型)內容){_CHINESE_END}"
    + r"|(?:(?:brief |objects? and )?summary(?: and objects?)?(?: of (?:\w+ ){0,5}\w+)?"
    + rf"|(?:disclosure|statements?|brief description) of (?:the )?invention){_ENGLISH_END})"
)
_NEXT = re.compile(
    _NUMBER
    + rf"(?:(?:附图的?(?:简要)?说明|具体实施(?:方式|例)|圖式簡單說明|實施方式){_CHINESE_END}"
    + r"|(?:(?:(?:brief |short )?description|detailed \w+)(?: of [\w ()]{1,60})?"
    + rf"|best modes? [\w ]{{1,50}}|drawings|figures|background[\w ]{{0,30}}|claims){_ENGLISH_END})"
)


def invention_section(sentences: Sequence[str]) -> range:
    """The places of the sentences under 发明内容, 实用新型内容 or Summary, or of all of them."""
    starts = [normalize(sentence[:100]) for sentence in sentences]
    for place, text in enumerate(starts):
        if heading := _INVENTION.match(text):
            # Text may follow the heading on its line.
            start = place if text[heading.end() :].strip() else place + 1
            later = range(place + 1, len(starts))
            end = next((other for other in later if _NEXT.match(starts[other])), len(starts))
            if start < end:
                return range(start, end)
    return range(len(sentences))
