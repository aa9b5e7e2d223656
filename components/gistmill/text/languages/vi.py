"""Vietnamese. Spaces separate syllables, and most words have one or two."""

import re

from gistmill.text.languages.base import Cue, Language, stops, word_set

_STOP_WORDS = """
à ạ ấy bị bởi cả các cái chỉ cho chứ chưa có của cùng cũng cứ đã đang đây đấy để đến đều đó được
gì hay hãy họ hoặc hơn khi không kia là lại lên lúc mà mình mỗi một mọi nào này nên nếu nhé như
nhưng những nó nữa ở qua ra rằng rất rồi sau sẽ tại theo thì tôi tới trên trong từ từng và vẫn vào
vậy về vì với vừa
"""

# Degrees and offices, then places. Each stands before a name.
_BEFORE_A_NAME = "GS|PGS|TS|TSKH|ThS|Ths|Th\\.S|BS|Bs|CKI|CKII|DS|KS|KTS|LS|NCS|TP|Tp|TX|Tx|TT|Mr"
_NOT_AN_END = stops(
    (rf"\b(?:{_BEFORE_A_NAME}) ?", ""),
    (r"\bTh", r"S ?\."),
    # A ward or district is one letter, and so is a withheld name that may end a sentence.
    (r"(?:, |\(|\b(?:ở|tại|ngụ|trú) )[PQHX]", ""),
    # An initial, before another or in the middle of a clause.
    (r"\b(?:[A-ZĐ]|[CKNPT]h|Ng|Tr)", r" ?[A-ZĐ]\b| ?[,(]| [a-zàáâăđêôơưấở]"),
)

_LEANS_BACK = Cue(
    r"^(?:Họ|Hắn|Nó|(?:Điều|Việc|Người) (?:đó|này))\b",
    r"^(?:Ông|Bà|Anh|Chị|Cô) (?:ấy|ta|này|nói|cho|cũng|còn|đã|kể)\b",
)
_CREDITS = "Ảnh|ẢNH|Nguồn|Video|Clip|Đồ họa|Đồ hoạ"
_ASIDE = Cue(
    *(rf"{word}(?<!\w{word}) ?:" for word in _CREDITS.split("|")),
    r"Ảnh minh h(?:ọa|oạ)|ảnh minh h(?:ọa|oạ)",
    r"^(?:Xem thêm|Xem video|Đọc thêm|Mời (?:quý )?độc giả|>)",
    r"\((?:(?:bên|bìa|ngoài cùng bên) )?(?:trái|phải|giữa|ảnh)\)",
)

VIETNAMESE = Language(
    code="vi",
    stop_words=word_set(_STOP_WORDS),
    not_an_end=_NOT_AN_END,
    pairs=True,
    leans_back=_LEANS_BACK,
    credit=re.compile(r"[-–(]? ?(?:Ảnh|ẢNH|Đồ họa|Đồ hoạ|Video)(?: ?:| minh h)"),
    aside=_ASIDE,
)
