"""What every method has to do."""

import json
import math
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gistmill
from gistmill import GistmillError, Summarizer
from gistmill.methods import BUILT_IN
from gistmill.methods.base import Training
from gistmill.saving import save
from gistmill.tuning.study import Plan, tune
from stories import sources, stories

TEXTS = {
    "en": "The ferry stopped on Friday. A storm had broken the pier. Repairs will take weeks. "
    "The bakery sold out of bread. Islanders now fly to the mainland. The council will pay.",
    "vi": "Chuyến phà dừng vào thứ sáu. Cơn bão đã phá hỏng cầu tàu. Việc sửa chữa mất vài tuần. "
    "Tiệm bánh đã bán hết bánh mì. Dân đảo phải đi máy bay. Hội đồng sẽ trả tiền.",
    "zh": "渡轮周五停航。风暴毁坏了码头。维修需要几个星期。"
    "面包店卖光了面包。岛民改乘飞机。费用由议会承担。",
}
QUERIES = {"en": "bakery bread", "vi": "bánh mì", "zh": "面包"}


@pytest.fixture(scope="module", params=sorted(BUILT_IN))
def model(request, small_params):
    summarizer = Summarizer.untrained(request.param, small_params.get(request.param))
    summarizer.method.fit(Training(sources(24, key_at=2), sources(6, key_at=2, start=100)))
    return summarizer


def assert_sound(summary, documents):
    places = [(s.document, s.start) for s in summary.sentences]
    assert places and places == sorted(set(places))
    assert len({s.text for s in summary.sentences}) == len(places)
    for sentence in summary.sentences:
        assert sentence.text == documents[sentence.document][sentence.start : sentence.end]
        assert math.isfinite(sentence.score)


@pytest.mark.parametrize("language", TEXTS)
@pytest.mark.parametrize("count", [1, 2, 5, 9])
def test_a_count_of_sentences_is_exact(model, language, count):
    summary = model.summarize(TEXTS[language], sentences=count)
    assert_sound(summary, [TEXTS[language]])
    assert len(summary.sentences) == min(count, 6)
    assert summary.language == language


@pytest.mark.parametrize("language", TEXTS)
@pytest.mark.parametrize("words", [2, 8, 15])
def test_words_are_a_ceiling(model, language, words):
    summary = model.summarize(TEXTS[language], words=words)
    assert_sound(summary, [TEXTS[language]])
    assert len(summary if language == "zh" else summary.split()) <= words
    assert summary.truncated == (words == 2)


def test_a_ratio_is_a_ceiling_but_gives_a_sentence(model):
    assert len(model.summarize(TEXTS["en"], ratio=0.5).split()) <= len(TEXTS["en"].split()) / 2
    least = model.summarize(TEXTS["en"], ratio=0.01)
    assert (len(least.sentences), least.truncated) == (1, False)


def test_a_repeated_sentence_appears_once(model):
    text = "The pier is closed. " * 20 + "Ferries wait. Rain fell all day. Nobody was hurt."
    assert model.summarize(text, sentences=10).count("The pier is closed.") == 1


def test_several_documents(model):
    documents = [TEXTS["en"], "", "The pier will reopen in May. Engineers are on site."]
    summary = model.summarize(documents, sentences=8)
    assert_sound(summary, documents)
    assert {s.document for s in summary.sentences} == {0, 2}


@pytest.mark.parametrize("language", TEXTS)
def test_a_query_is_answered(model, language):
    query = QUERIES[language]
    assert query.split()[-1] in model.summarize(TEXTS[language], sentences=2, query=query)


@pytest.mark.parametrize("text", ["It is. So it was. And so on.", "Word", TEXTS["en"]])
def test_stop_words_and_a_query_that_matches_nothing(model, text):
    assert_sound(model.summarize(text, query="zebra"), [text])


@pytest.mark.parametrize("text", ["", " \n", "... !?", []])
def test_no_text(model, text):
    with pytest.raises(GistmillError, match="no text"):
        model.summarize(text)


@given(st.text(st.characters() | st.sampled_from(". \n。Aa")), st.sampled_from([None, *TEXTS]))
def test_any_unicode(model, text, language):
    documents = [text, "One word."]
    assert_sound(model.summarize(documents, language=language), documents)


def test_the_batch_changes_nothing(model):
    records = stories(5, start=200)
    assert model.summarize_records(records) == [model.summarize_records([r])[0] for r in records]


def test_a_saved_model_gives_the_same_in_a_new_process(model, tmp_path):
    save(model, tmp_path)
    assert {path.suffix for path in tmp_path.rglob("*.*")} <= {".json", ".safetensors", ".txt"}
    program = (
        "import gistmill, json, sys; model = gistmill.load(sys.argv[1]);"
        "print(json.dumps([model.summarize(text) for text in sys.argv[2:]]));"
        "assert not {'prefect', 'mlflow', 'dvc', 'great_expectations'} & set(sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", program, tmp_path, *TEXTS.values()])
    assert json.loads(output) == [model.summarize(text) for text in TEXTS.values()]


def test_it_can_be_tuned(model, small_params, tmp_path):
    plan = Plan(model.method_name, 3, small_params.get(model.method_name, {}))
    tuned = tune(plan, Training(sources(12), sources(6, start=100)))
    first = tuned.trials[0]
    assert (first.params, first.length) == (model.method.params, model.length)
    save(tuned.summarizer, tmp_path)
    assert gistmill.load(tmp_path).summarize(TEXTS["en"]) == tuned.summarizer.summarize(TEXTS["en"])
