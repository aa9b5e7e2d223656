"""All that differs by language is in that language's file."""

from pathlib import Path

import regex

import gistmill
from gistmill.text import languages
from gistmill.text.languages import SUPPORTED, get_language, in_any_language
from gistmill.text.languages.base import Language, StopRules, word_set
from gistmill.text.sentences import sentence_spans

PACKAGE = Path(gistmill.__file__).parent


def test_no_other_module_singles_out_a_language_or_has_its_words():
    codes = "|".join(SUPPORTED)
    specific = regex.compile(rf'(?<!language=)"(?:{codes})"|\p{{Han}}|[ĐđƠơƯư\u1ea0-\u1ef9]')
    allowed = {PACKAGE / "text" / "scripts.py", *(PACKAGE / "text" / "languages").glob("*.py")}
    others = set(PACKAGE.rglob("*.py")) - allowed
    assert others and [path for path in others if specific.search(path.read_text("utf-8"))] == []


def test_a_language_may_have_word_lists_and_no_patterns():
    rules = StopRules(word_set("Mme"), word_set("no"), word_set("env"), (), "")
    text = "Mme. Roux prend le no. 7. Il pleut env. Deux heures. Le port ferme!"
    spans = sentence_spans(text, Language("fr", stop_rules=rules))
    expected = ["Mme. Roux prend le no. 7.", "Il pleut env. Deux heures.", "Le port ferme!"]
    assert [text[start:end] for start, end in spans] == expected


def test_a_cue_that_a_language_lacks_matches_nothing(monkeypatch):
    def elisions():
        return regex.compile(in_any_language(lambda language: language.elisions))

    monkeypatch.setattr(languages, "LANGUAGES", (Language("fr"), get_language("en")))
    assert elisions().match("til") and not elisions().match("ferry")
    monkeypatch.setattr(languages, "LANGUAGES", (Language("fr"),))
    assert not elisions().match("til")
