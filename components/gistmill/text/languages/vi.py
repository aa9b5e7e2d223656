"""Vietnamese. Spaces separate syllables, and most words have one or two."""

from gistmill.text.languages.base import Language, StopRules, word_set
from gistmill.text.languages.document_cues import (
    CAPTION_NUMBER,
    DIVISION_NUMBER,
    METADATA_MARK,
    DocumentCues,
)
from gistmill.text.languages.tagger import Tagger
from gistmill.text.languages.vi_editing import CLAUSES, CONTEXT, FURNITURE

# Words

_STOP_WORDS = """
à ạ ấy bị bởi cả các cái chỉ cho chứ chưa có của cùng cũng cứ đã đang đây đấy để đến đều đó được
gì hay hãy họ hoặc hơn khi không kia là lại lên lúc mà mình mỗi một mọi nào này nên nếu nhé như
nhưng những nó nữa ở qua ra rằng rất rồi sau sẽ tại theo thì tôi tới trên trong từ từng và vẫn vào
vậy về vì với vừa
"""
_TAGGER = Tagger("underthesea", "pos_tag", ("N", "V", "A", "M", "FW"))


def _join_syllables(text: str) -> str:
    """The text as PhoBERT reads it, with an underscore between a word's syllables."""
    return _TAGGER.library().word_tokenize(text, format="text")


# Sentences

# Degrees and offices, and the English titles that news keeps.
_BEFORE_NAME = """
BS Bs CKI CKII DS GS Gs KS KTS LS Ls NCS NGND NGƯT NSND NSƯT PGS TS TSKH Th.S ThS Ths Ts
Dr Mr Mrs Ms St vs
"""
_PLACES = "TP TT TX Tp Tx tp"
_SHORT_NAMES = "Ch Gi Kh Ng Nh Ph Qu Th Tr"  # a withheld name, like a single letter
_ABBREVIATIONS = f"{_PLACES} {_SHORT_NAMES} Co Corp Inc Jr Ltd Pte"

_OPENERS = """
Các Còn Cũng Do Đây Đến Điều Đó Hiện Khi Một Ngày Ngoài Nhiều Nhưng Những Nếu Ông Sau Tại Theo
Trong Trước Từ Vì Việc Với
"""
_OPENER = rf" [“\"]?(?:{'|'.join(_OPENERS.split())}|Tuy nhiên)\b"
_VOWEL = "[aăâeêioôơuưyàằầèềìòồờùừỳáắấéếíóốớúứýảẳẩẻểỉỏổởủửỷãẵẫẽễĩõỗỡũữỹạặậẹệịọộợụựỵ]"
_ONSET = "(?:ngh?|[cgknpt]h|tr|[bcdđghklmnpqrstvx])"
# A Vietnamese word, unlike the surname after a foreign initial.
_SYLLABLE = rf" [“\"]?(?=\p{{Lu}})(?i:{_ONSET}?{_VOWEL}{{1,4}}(?:ch|ng|nh|[cmnpt])?)\b(?!\.)"
_PERSON = r"\b(?:[Ôô]ng|[Bb]à|[Aa]nh|[Cc]hị|[Ee]m|[Cc]háu|[Cc]ô|[Bb]é|con|của|tên|\p{Lu}\p{Ll}+) "
# A city, district or ward, before its name.
_PLACE = (
    rf"\b(?:{'|'.join(_PLACES.split())}) ?"
    rf"|(?<!{_PERSON}|\.)\b[PQ]|(?:, |\(|\b(?:ở|tại|ngụ|trú|thuộc|UBND) )[HX]"
)
_ENDS_ANYWAY = (
    ("", _OPENER),
    (rf"(?<!{_PLACE})", _SYLLABLE),
    # A letter that is no initial: châu Á, nước Ý, bảng B, 30 độ C.
    (r"\b[ÁÝ]|\b(?:bảng|độ|hạng|khối|loại|nhóm|vitamin) [A-Z]", r" [“\"]?\p{Lu}"),
)

_SAID = (
    "nói|hỏi|đáp|kể|thét|hét|kêu|cho biết|cho hay|chia sẻ|nhấn mạnh|khẳng định|nhận định"
    "|giải thích|tâm sự|bày tỏ|nhớ lại|tuyên bố|phát biểu|nhận xét"
)
# A short clause that ends in such a verb, after a quotation or a dialogue's dash.
_SPEAKER = (
    r"(?:(?<=[”’\"'])| ?[-–—]) ?[^.!?…:“”\"]{1,80} "
    rf"(?:{_SAID})(?: thêm| lại| tiếp| vậy)? ?(?:\.|$)"
)
_STOP_RULES = StopRules(
    before_name=word_set(_BEFORE_NAME),
    before_number=word_set("No tr"),
    abbreviations=word_set(_ABBREVIATIONS),
    ends_anyway=_ENDS_ANYWAY,
    after_quote=_SPEAKER,
    always_capitalized=word_set("I"),  # the Roman numeral
)

# Documents

_DOCUMENT_CUES = DocumentCues(
    caption=rf"(?i:hình(?: ảnh| vẽ)?|bảng|biểu đồ|sơ đồ){CAPTION_NUMBER}",
    division=rf"(?:Điều|Chương|Mục|Phần|Phụ lục){DIVISION_NUMBER}",
    list_item=r"Điều \d+\. ",
    metadata=rf"(?i:từ kh(?:óa|oá)){METADATA_MARK}",
    credit="Ảnh minh h",
    references="(?:danh mục )?tài liệu tham khảo",
    numbered_step="Bước|Chương|Phần",
    conjunction="và|hoặc",
    note_label="ảnh|nguồn(?: ảnh)?|đồ họa|đồ hoạ|video",
    before_page_number="trang",
    misencoded={"ƣ": "ư", "Ƣ": "Ư"},  # in PDFs that Word wrote
)

VIETNAMESE = Language(
    code="vi",
    stop_words=word_set(_STOP_WORDS),
    token_pairs=True,
    tagger=_TAGGER,
    encoder_inputs={"Phobert": _join_syllables},
    stop_rules=_STOP_RULES,
    furniture=FURNITURE,
    context=CONTEXT,
    clauses=CLAUSES,
    document_cues=_DOCUMENT_CUES,
)
