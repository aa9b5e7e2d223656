"""`deepgist`: what its tagger learns that `gist` can't, and when it is left out."""

import json
from dataclasses import replace

import numpy as np
import pytest

import gistmill
from gistmill import GistmillError, Summarizer
from gistmill.methods.base import Training
from gistmill.methods.deepgist import inputs
from gistmill.methods.deepgist.fitting import chosen_weight
from gistmill.methods.deepgist.spellings import SHAPE_COUNT, shape, spellings
from gistmill.methods.gist.facts import TextFacts
from gistmill.methods.gist.forecast import Forecast
from gistmill.neural.encoder import Encoder
from gistmill.neural.hub import locate
from gistmill.neural.token_states import token_states, windows
from gistmill.record import Record
from gistmill.saving import save
from gistmill.source import Source
from stories import comma_story

QUICK = {"hidden": 16, "blocks": 1, "epochs": 4, "batch": 8, "accumulate": 1}
QUICK |= {"learning_rate": 1e-2, "readable": False}


TRAIN = [*map(comma_story, range(120))]
VALIDATION = [*map(comma_story, range(200, 220))]
CONTRARY = [comma_story(number, key="{} {},", other="{}, {}") for number in range(200, 220)]
UNSEEN = [*map(comma_story, range(300, 330))]


def trained(method="deepgist", validation=VALIDATION, training=None, **params):
    model = Summarizer.untrained(method, QUICK | params if method == "deepgist" else params)
    model.method.fit(Training(TRAIN, validation, **(training or {})))
    return model


def summaries(model):
    return [model.summarize(source.record.documents, sentences=1) for source in UNSEEN]


def share_right(model):
    pairs = zip(summaries(model), UNSEEN, strict=True)
    return np.mean([summary == source.record.references[0] for summary, source in pairs])


def scores(model, sources=UNSEEN):
    return [analysis.scores.tolist() for analysis in model.method.analyse(sources)]


@pytest.fixture(scope="module")
def gist():
    return trained("gist", readable=False)


@pytest.fixture(scope="module")
def model():
    return trained()


def test_it_learns_from_context_what_gist_cannot(model, gist):
    assert share_right(gist) < 0.5
    assert share_right(model) > 0.9


@pytest.mark.parametrize("validation", [CONTRARY, []])
def test_it_is_gist_unless_validation_shows_a_gain(gist, validation, tmp_path):
    model = trained(validation=validation)
    assert scores(model) == scores(gist)
    save(model, tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["gist.safetensors", "gistmill.json"]


def test_the_weight_is_the_best_unless_its_gain_could_be_chance():
    shape_of_loss = np.array([4, 1, 0, 1, 4]) / 100
    noise = np.random.default_rng(0).normal(size=(50, 1)) * np.linspace(0, 1, 5)
    assert chosen_weight(shape_of_loss + 0.01 * noise) == 0.5
    assert chosen_weight(shape_of_loss + noise - noise.mean(axis=0)) == 0


def test_a_saved_tagger_gives_the_same(model, tmp_path):
    save(model, tmp_path)
    assert json.loads((tmp_path / "tagger.json").read_text())["weight"] > 0
    assert scores(gistmill.load(tmp_path)) == scores(model)


def test_an_interrupted_training_ends_with_the_same_model(model, tmp_path):
    def interrupt(step, metrics):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        trained(training={"checkpoints": tmp_path, "report": interrupt})
    assert scores(trained(training={"checkpoints": tmp_path})) == scores(model)


def test_most_tokens_ends_the_training():
    steps = []
    trained(most_tokens=3 * 8 * 42, training={"report": lambda step, _: steps.append(step)})
    assert steps == [3]


def test_texts_of_one_batch_do_not_see_each_other(model):
    corrector, batch = model.method.corrector, [*map(TextFacts, UNSEEN[:3])]
    texts = [*map(corrector.inputs.input, batch, model.method.model.predictions(batch))]
    alone = zip(*(corrector.tagger([text]) for text in texts), strict=True)
    for together, parts in zip(corrector.tagger(texts), alone, strict=True):
        joined = np.concatenate([part.detach().cpu() for part in parts])
        assert together.detach().cpu().numpy() == pytest.approx(joined, abs=1e-4)


@pytest.mark.parametrize(
    "text", ["Word", "İİİ ß. A b!", "渡轮周五停航。风暴毁坏了码头。", "Một hai"]
)
def test_the_tagger_reads_odd_texts(model, text):
    assert np.isfinite(scores(model, [Source(Record((text,)))])).all()


def test_a_very_long_text_is_left_to_gist(model, gist, monkeypatch):
    assert scores(model) != scores(gist)
    monkeypatch.setattr(inputs, "LONGEST_TEXT", 41)
    assert scores(model) == scores(gist)


def test_each_token_is_linked_to_its_grams(model):
    facts = TextFacts(Source(Record(("Rain fell, rain fell. Fell rain again.",))))
    [prediction] = model.method.model.predictions([facts])
    text, grams = model.method.corrector.inputs.input(facts, prediction), facts.grams
    words = [*grams.vocabulary]
    assert [f"{words[grams.left[n]]} {words[grams.right[n]]}" for n in text.bigrams] == [
        *("rain rain", "rain fell", "fell rain", "rain fell"),
        *("fell fell", "fell rain", "rain again"),
    ]


def test_spellings_keep_capitals_and_punctuation():
    [sentence] = Source(Record(('"The U.N. left," Ann said.',), language="en")).sentences
    written = spellings(sentence)
    assert written == ['"The', "U.", "N.", 'left,"', "Ann", "said."]
    shapes = {shape(word) for word in ("ann", "Ann", "ANN", "ann,", "ann.", "ANN/")}
    assert len(shapes) == 6 and max(shapes) == SHAPE_COUNT - 1


def test_a_long_text_gets_a_state_for_each_word(encoder):
    frozen, words = Encoder(locate(encoder)), ["officials", "bakuvo", "", "announced"]
    long, short = windows(frozen, words * 200, "A title"), windows(frozen, words, None)
    states = token_states(frozen, [long, short])
    assert states.shape == (804, frozen.width)
    assert states[800:].cpu() == pytest.approx(token_states(frozen, [short]).cpu(), abs=0.05)


@pytest.mark.parametrize("title", [None, "Officials announced", "officials " * 1000])
def test_each_window_opens_with_the_title_and_each_word_is_found(encoder, title):
    frozen, words = Encoder(locate(encoder)), ["officials", "bakuvo", "announced"] * 300
    text = windows(frozen, words, title)
    ids = np.concatenate([window.ids for window in text.inputs])
    assert ids[text.first_pieces].tolist() == [each[1] for each in frozen.tokenize(words, 10)]
    assert len(text.inputs) > 1 and max(len(w.ids) for w in text.inputs) <= frozen.longest
    opening = frozen.tokenize([title or ""], 4)[0][:-1]
    assert all(window.ids[: len(opening)] == opening for window in text.inputs)


@pytest.mark.parametrize("profile", ["gpu", "cpu"])
def test_only_the_gpu_profile_fine_tunes_its_encoder(encoder, profile, tmp_path):
    model = trained(profile=profile, encoder=encoder)
    assert share_right(model) > 0.9
    save(model, tmp_path)
    loaded = gistmill.load(tmp_path)
    assert summaries(loaded) == summaries(model)
    before, after = Encoder(locate(encoder)), loaded.method.corrector.tagger.text_encoder
    weights = [each.model.embeddings.word_embeddings.weight for each in (before, after)]
    assert weights[0].equal(weights[1]) == (profile == "cpu")


@pytest.mark.parametrize(
    "params, message",
    [
        ({"hidden": 0}, "hidden must be above 0"),
        ({"profile": "tpu"}, "profile"),
        ({"encoder_rate": 1e-5}, "needs an encoder"),
    ],
)
def test_wrong_settings_are_refused(params, message):
    with pytest.raises(GistmillError, match=message):
        Summarizer.untrained("deepgist", params)


def test_records_without_references_are_passed_over(model):
    bare = [Source(replace(source.record, references=())) for source in UNSEEN[:3]]
    mixed = Summarizer.untrained("deepgist", QUICK)
    mixed.method.fit(Training([*bare, *TRAIN], [*bare, *VALIDATION]))
    assert scores(mixed) == scores(model)


LEAD = "The harbour council closed the old ferry pier for repairs."
DATED = f"On Monday morning, t{LEAD[1:]}"
ARTICLE = f"{DATED} The council said that the ferry pier needs repairs."


def forecasting(reference):
    """An untrained model whose forecast is sure of `reference`."""
    model = Summarizer.untrained("deepgist")

    def forecasts(batch):
        for facts in batch:
            chances = np.where(facts.grams.counts_in(reference) > 0, 0.9, 0.01)
            ones = np.ones(len(facts.source))
            yield Forecast(chances[:, None] * [1, 0, 0, 0], len(reference.split()), ones, ones)

    model.method._forecasts = forecasts
    return model


def test_an_opening_goes_only_if_the_forecast_does_not_want_it():
    assert forecasting(LEAD).summarize(ARTICLE) == LEAD
    assert forecasting(DATED).summarize(ARTICLE) == DATED


@pytest.mark.parametrize(
    "opening, wanted, ending",
    [
        ("", LEAD[:-1], ", which surprised many of the people who had gathered there."),
        ("Last year, ", "the council closed 31 of its piers for repairs", "."),
        ("On Monday, ", "the council closed the pier that a ferry had hit earlier", "."),
        ("", "Công an vừa khởi tố bị can Lê Văn Tám", ", trú tại xã Nam Thái về tội lừa đảo."),
        ("Tối 14-1, ", "chủ tịch huyện xác nhận vừa xảy ra tai nạn vào chiều cùng ngày", "."),
        ("Tối 24-11, ", "đội tuyển Việt Nam sẽ thi đấu trận cuối vòng bảng", "."),
    ],
)
def test_no_ending_goes_nor_a_date_that_the_rest_needs(opening, wanted, ending):
    text = opening + wanted + ending
    assert forecasting(wanted).summarize(text) == text


@pytest.mark.parametrize(
    "params, length", [({"trim": False}, {}), ({"readable": False}, {}), ({}, {"sentences": 1})]
)
def test_sentences_stay_whole_when_asked(params, length):
    model = forecasting(LEAD)
    model.method.params |= params
    assert model.summarize(DATED, **length) == DATED
