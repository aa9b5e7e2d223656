"""The wording that marks a document's parts, in English, Vietnamese and Chinese."""

import re

HAN = "\u3400-\u9fff"
# Characters of the scripts that put no space between words, with their punctuation.
UNSPACED = "\u2e80-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uff60"

# A stop, and what may follow it: closing marks and a citation.
ENDED = re.compile(r"""[.!?…。！？．](?: ?["'”’»」』)）\]]| ?\[[\d, –-]{1,20}\]){0,4}$""")
# The end of a clause that introduces a list, or is in one.
PAUSED = re.compile(r"(?:[:：;；]|——|[;,] (?:and|or|và|hoặc))$")

_NUMBER = r"(?:\d{1,3}|[a-zđA-Z]|[ivx]{1,5}|[IVX]{1,5})"
_HAN_NUMBER = "[一二三四五六七八九十百千零〇]{1,7}"
BULLET = re.compile(r"[•·▪▫■□◦●○◆◇►▶➢➤✓✔❖‣∙◎★➔→]|[-–−+*∗°o](?: |$)|[-+](?=[A-ZĐ])")
SECTION_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2}){1,4}\.?(?:$| ?(?![a-z])[^\W\d])")
LIST_ITEM = re.compile(
    rf"{BULLET.pattern}|[①-⒛]|[\[［]\d{{1,3}}[\]］] (?![a-z])"
    rf"|(?:\(?{_NUMBER}\)|{_NUMBER}[./]|\d{{1,2}}(?:\.\d{{1,2}}){{1,4}}\.)(?: |$)"
    rf"|(?:[（(](?:\d{{1,2}}|{_HAN_NUMBER})[）)]|\d{{1,2}}[）)．.、]|{_HAN_NUMBER}、)"
    r"(?![\d，。、])"
    rf"|第{_HAN_NUMBER}[条章节](?: |$)|Điều \d+\. "
)

# A numbered part of a law or a book.
DIVISION = re.compile(
    r"(?:Article|(?:Subs|S)ection|Chapter|Part|Appendix|Điều|Chương|Mục|Phần|Phụ lục)"
    rf" (?:\d[\d.]*|[IVXL]+\b|[A-Z]\b)(?:$| ?[.:–—-]| [A-ZĐ])|第(?:{_HAN_NUMBER}| ?\d+ ?)[章节]"
)
# A heading at the start of its paragraph, as in "2.1 Terms of Office. Each officer ...".
RUN_IN_HEADING = re.compile(
    r"(?:\d{1,2}(?:\.\d{1,2})+\.?|(?:Article|Section) [\dIVX.]+) [A-Z][\w-]{2,}"
    r"(?:,? (?:[A-Z][\w-]+|and|by|for|in|of|on|or|the|to|with)){,10}\. (?=[A-Z])"
)

# A numbered caption. "Table 2 shows" and "图 2 是" open sentences instead.
CAPTION = re.compile(
    r"(?:(?i:fig(?:ure|[.．])|table|chart|algorithm|hình(?: ảnh| vẽ)?|bảng|biểu đồ|sơ đồ)"
    r" ?(?:[A-Z]?\d+(?:[.-] ?\d+)*+|[IVX]+\b)(?: ?[:.–—|-]| [A-ZĐ]|$)"
    r"|[图表圖] ?\d+(?:[.．-] ?\d+)*+(?:[:：]|(?!.*[，。])))"
)

# The entry of a table of contents: dots that lead to a page number.
LEADER = re.compile(r"(?:[.·…_] ?){4}(?:\d{1,4}|[ivxIVX]{1,5})$|(?:[.·] ){7}[.·]$")

# The name of a field, as in "Email: ...".
FIELD = re.compile(r"[A-ZĐ][\w-]{1,15}(?: \w{1,15}){0,2}: ")

# What a journal prints beside a paper.
METADATA = re.compile(
    r"(?i:key ?words|index terms|từ kh(?:óa|oá)|doi) ?[:：—–.]"
    r"|[\[［【*＊]?(?:关 ?键 ?[词字]|中图法?分类号|文献标[志识]码|文章编号"
    r"|收稿日期|基金项目|作者简介)[:：\]］】 ]"
)

REFERENCES = re.compile(
    r"(?i)(?:[\dIVX]{1,4}\.? ?|[一二三四五六七八九十]、)?"
    r"(?:references|bibliography|works cited|(?:danh mục )?tài liệu tham khảo|参 ?考 ?文 ?献)[:：]?"
)

# A short line around a news story: its time, first title, credit or editor, or the path to it.
_TIME = r"\d{4}[-/年]\d\d?[-/月]\d\d?日? ?\d\d:\d\d(?::\d\d)?"
PAGE_NOTE = re.compile(
    rf"{_TIME}$|(?:{_TIME})?[-–(（【\[]? ?(?:"
    r"(?:本文)?原(?:标题|標題|题)|[来來]源|图源|图片来源|摄影|(?:责任)?编辑|责编|校对|(?:当前|您的)位置"
    r"|(?i:original title|(?:photo(?:graph)?|image|picture)s?(?: credits?)?|credit|you are here"
    r"|ảnh|nguồn(?: ảnh)?|đồ họa|đồ hoạ|video)"
    r") ?[:：|/]"
    r"|\(?(?:Photo(?:graph)?|Image|Picture) (?:by|courtesy) |Ảnh minh h"
)
