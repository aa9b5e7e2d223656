"""sumy at its quickest: its own tokenizer is NLTK's, which is several times slower than this one.

As a script, it summarizes one file.
"""

import re
import sys
from importlib import import_module
from pathlib import Path

import sentencex
from sumy.parsers.plaintext import PlaintextParser
from sumy.utils import get_stop_words

_CLASSES = {
    "lexrank": "lex_rank.LexRankSummarizer",
    "textrank": "text_rank.TextRankSummarizer",
    "lsa": "lsa.LsaSummarizer",
    "kl": "kl.KLSummarizer",
}


class Sumy:
    to_words = re.compile(r"\w+").findall

    def __init__(self, method: str, language: str) -> None:
        module, name = _CLASSES[method].split(".")
        self.summarizer = getattr(import_module(f"sumy.summarizers.{module}"), name)()
        self.language = language
        if language == "en":
            self.summarizer.stop_words = get_stop_words("english")

    def to_sentences(self, paragraph: str) -> list[str]:
        return sentencex.segment(self.language, paragraph)

    def __call__(self, text: str) -> str:
        document = PlaintextParser.from_string(text, self).document
        return " ".join(map(str, self.summarizer(document, 3)))


if __name__ == "__main__":
    print(Sumy("textrank", "en")(Path(sys.argv[1]).read_text("utf-8")))
