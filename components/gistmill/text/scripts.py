"""Letters and punctuation by script, which hold whatever the language.

Each string lists characters, or ranges of them for a pattern's brackets.
"""

import re

# The marks that end a sentence: Latin, CJK, their half- and full-width forms, Arabic, Devanagari.
CJK_STOPS = "。！？"
STOPS = f".!?…{CJK_STOPS}｡．؟।۔"
# Those that never mark an abbreviation, a decimal or a name.
UNAMBIGUOUS_STOPS = f"{CJK_STOPS}｡؟।۔"
CLOSERS = "”’»」』)）]"
BRACKETS = ("()", "（）", "[]", "【】", "《》", "「」", "『』", "«»")

# Zero-width characters, the soft hyphen and the byte-order mark.
INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
REPLACEMENT = "\ufffd"  # stands for a character that could not be decoded

_ACCENTED = "\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u1e00-\u1eff"
LATIN_LETTERS = f"A-Za-z{_ACCENTED}"
LATIN = f"\x00-\x7f{_ACCENTED}"  # with all of ASCII; a text of these is in NFC
CAPITALS = "A-Z" + "".join(
    filter(str.isupper, map(chr, [*range(0xC0, 0x1B0), *range(0x1EA0, 0x1EFA)]))
)
# Latin letters with no accent, which number a list's items and start most words.
PLAIN_CAPITALS = "A-Z\u0110"
PLAIN_LOWER_CASE = "a-z\u0111"
# Latin, Greek, Cyrillic and other alphabets. Past Latin-1, the ranges don't tell the cases apart.
ALPHABETIC = "A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u1ef9"
ALPHABETIC_LOWER_CASE = "a-z\u00df-\u00f6\u00f8-\u1ef9"
RIGHT_TO_LEFT = "\u0590-\u06ff"  # Hebrew and Arabic

HAN = "\u3400-\u9fff"
HAN_ONE_TO_TEN = "一二三四五六七八九十"
HAN_NUMBER = f"[{HAN_ONE_TO_TEN}百千零〇]{{1,7}}"  # a whole pattern
KANA_AND_HANGUL = "\u3040-\u30ff\uac00-\ud7af"
# Han and kana with their punctuation. They put no space between words.
CJK = "\u2e80-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uff60"
CJK_PAIR = re.compile(f"[{CJK}]{{2}}")
CJK_COMMAS = "，、"
CJK_NEVER_FIRST = "，。、；：？！”）》"  # marks that can't start a line
