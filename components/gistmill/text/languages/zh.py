"""Chinese. A token is one character, and most words have one or two."""

import re

from gistmill.text.languages.base import Language

_STOP_WORDS = (
    "的了着是在和与及或而但也都就又还很把被从向之其这那些我你您他她它们个吗呢吧啊呀嗯哦么"
    "這個們與從還著嗎麼"
)

CHINESE = Language(
    code="zh",
    spaced=False,
    stop_words=frozenset(_STOP_WORDS),
    # After a digit or a Latin letter, a dot marks a list item, a decimal or an abbreviation.
    not_an_end=re.compile(r"(?<=[0-9０-９A-Za-z])[.．](?! +[A-Z])"),
    pairs=True,
)
