"""Chinese. A token is one character, and most words have one or two."""

from dataclasses import replace

from gistmill.text.languages.base import Language, PatentHeadings
from gistmill.text.languages.document_cues import DocumentCues
from gistmill.text.languages.en import STOP_RULES as ENGLISH_STOP_RULES
from gistmill.text.languages.tagger import Tagger
from gistmill.text.languages.zh_editing import CLAUSES, CONTEXT, FURNITURE
from gistmill.text.scripts import HAN_NUMBER

# Words

_STOP_WORDS = (
    "的了着是在和与及或而但也都就又还很把被从向之其这那些我你您他她它们个吗呢吧啊呀嗯哦么"
    "這個們與從還著嗎麼"
)
_TAGGER = Tagger("rjieba", "tag", ("n", "v", "a", "m", "b", "i", "j", "l", "s", "t", "eng"))

# Sentences

_SAID = (
    "[说說问問喊叫称稱答]|[说說问問喊叫写寫答笑叹]道|表示|介绍|介紹|回忆|回憶|解释|解釋|强调|強調"
    "|指出|坦言|感叹|感嘆|感慨|补充|補充|认为|認為|(?:告诉|告訴)[^，。]{1,10}"
)
# Before a colon, the speaker belongs to the next quotation.
_SPEAKER = rf"(?<=[”’」』\"]) ?[^。！？：:“”「」\"]{{1,40}}?(?:{_SAID})(?:[。，,]|$)"
# A few words that are quoted in the middle of a clause, as in 喊着“救命！”跑了.
_MID_CLAUSE = r"(?<=[！？!?…][”」])(?<=\p{Han}[“「][^“「]{1,12})\p{Han}"
# The abbreviations in Chinese text are English ones.
_STOP_RULES = replace(ENGLISH_STOP_RULES, after_quote=f"{_SPEAKER}|{_MID_CLAUSE}")

# Documents

_DOCUMENT_CUES = DocumentCues(
    caption=r"[图表圖] ?\d+(?:[.．-] ?\d+)*+(?:[:：]|(?!.*[，。]))",  # "图 2 是……。" is a sentence
    division=rf"第(?:{HAN_NUMBER}| ?\d+ ?)[章节]",
    list_item=rf"第{HAN_NUMBER}[条章节](?: |$)",
    metadata=(
        r"[\[［【*＊]?(?:关 ?键 ?[词字]|中图法?分类号|文献标[志识]码|文章编号"
        r"|收稿日期|基金项目|作者简介)[:：\]］】 ]"
    ),
    references="参 ?考 ?文 ?献",
    note_label=(
        "(?:本文)?原(?:标题|標題|题)|[来來]源|图源|图片来源|摄影|(?:责任)?编辑|责编|校对"
        "|(?:当前|您的)位置"
    ),
    date=r"\d{4}[-/年]\d\d?[-/月]\d\d?日?",
    before_page_number="第",
    after_page_number="页",
    before_page_count="，? ?共",
    bold_font="simhei",
)
_HEADING_END = r"\s*(?:$|[:：】\]\s。])"
_PATENT_HEADINGS = PatentHeadings(
    invention=(
        rf"(?:(?:本?发明|本?实用新型)的?(?:内容|概述|概要|简述)|(?:發明|新型)內容){_HEADING_END}"
    ),
    after_invention=(
        rf"(?:附图的?(?:简要)?说明|具体实施(?:方式|例)|圖式簡單說明|實施方式){_HEADING_END}"
    ),
)

CHINESE = Language(
    code="zh",
    spaced=False,
    stop_words=frozenset(_STOP_WORDS),
    token_pairs=True,
    tagger=_TAGGER,
    stop_rules=_STOP_RULES,
    longest_quote=150,
    furniture=FURNITURE,
    context=CONTEXT,
    clauses=CLAUSES,
    document_cues=_DOCUMENT_CUES,
    patent_headings=_PATENT_HEADINGS,
)
