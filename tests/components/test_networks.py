"""What is particular to `hybrid` and `patbertsum`, and the labels that they learn from."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.nn.functional import conv1d, mish, pad

import gistmill
from gistmill import GistmillError, Summarizer
from gistmill.methods.base import Training
from gistmill.methods.hybrid import Hybrid
from gistmill.methods.patbertsum import PatBertSum, head_and_tail
from gistmill.neural.bertsum import bertsum_input
from gistmill.neural.encoder import Encoder
from gistmill.neural.hub import locate
from gistmill.neural.hybrid import SentenceCNN
from gistmill.record import Record
from gistmill.rouge.oracle import oracle
from gistmill.saving import save
from gistmill.source import Source
from gistmill.text.patents import invention_section
from stories import stories, story

EAGER = {"batch": 4, "accumulate": 1, "epochs": 30, "patience": 30, "learning_rate": 5e-3}


def trained(method, small_params, train, **params):
    model = Summarizer.untrained(method, small_params[method] | EAGER | params)
    model.method.fit(Training(train))
    return model


def test_the_oracle_adds_visible_sentences_until_none_helps():
    text = "Storms closed ports. Bread sold well. Ferries wait in line. Storms closed roads."
    source = Source(Record((text,), references=("Storms closed ports and ferries wait.",)))
    assert oracle(source, range(4), ("rouge2", "rougeL")) == {0, 2}
    assert oracle(source, [1, 3], ("rouge2", "rougeL")) == {3}
    assert oracle(source, [1], ("rouge1",)) == set()


@pytest.mark.parametrize("method", ["hybrid", "patbertsum"])
def test_it_overfits_labels_that_follow_no_rule(method, small_params):
    train = []
    for number, record in enumerate(stories(8)):
        key = Source(record).sentences[1 + number % 5].text
        train.append(Source(replace(record, references=(key,))))

    def hits(**params):
        best = map(
            np.nanargmax, trained(method, small_params, train, **params).method.logits(train)
        )
        return sum(place == 1 + number % 5 for number, place in enumerate(best))

    assert hits(epochs=0) <= 4
    assert (
        hits(
            epochs=80,
            patience=80,
            **{"hybrid": {"decay": 1.0}, "patbertsum": {"width": 32}}[method],
        )
        == 8
    )


@pytest.mark.parametrize("method", ["hybrid", "patbertsum"])
def test_the_papers_profile_changes_and_keeps_the_encoder(method, encoder, tmp_path):
    model = Summarizer.untrained(method, {"profile": "gpu", "encoder": encoder, "epochs": 1})
    texts = [Source(record) for record in stories(3)]
    model.method.fit(Training(texts[:2], texts[2:]))
    save(model, tmp_path)
    loaded = gistmill.load(tmp_path).method
    stock, tuned, kept = (
        bert.model.encoder.layer[0].output.LayerNorm.weight
        for bert in (
            Encoder(locate(encoder)),
            model.method.network.text_encoder,
            loaded.network.text_encoder,
        )
    )
    assert torch.equal(kept, tuned) and not torch.equal(kept, stock)
    assert loaded.logits(texts)[2] == pytest.approx(model.method.logits(texts)[2], abs=0.02)


def test_a_profile_gives_way_to_what_is_set():
    params = Hybrid.resolve({"profile": "gpu", "epochs": 3})
    assert (params["hidden"], params["layers"], params["epochs"]) == (512, 3, 3)
    for wrong, message in [({"profile": "gpus"}, "'gpu'"), ({"batch": 0}, "batch must be above")]:
        with pytest.raises(GistmillError, match=message):
            Hybrid(wrong)


def test_the_cnn_is_a_convolution_with_mish_and_two_max_pooling():
    torch.manual_seed(0)
    cnn, sentences = SentenceCNN(6), [torch.randn(size, 6) for size in (2, 9, 4)]
    kernels = cnn.taps.weight.view(14, 50, 6).split((2, 3, 4, 5))
    biases = cnn.taps.bias.view(14, 50).split((2, 3, 4, 5))
    for states, vector in zip(sentences, cnn(sentences), strict=True):
        maps = [
            conv1d(pad(states.T, (0, len(kernel) - 1)), kernel.permute(1, 2, 0), bias.sum(dim=0))
            for kernel, bias in zip(kernels, biases, strict=True)
        ]
        assert torch.allclose(vector, mish(torch.cat(maps)).topk(2).values.T.flatten(), atol=1e-5)


@pytest.mark.parametrize("cues", [False, True])
def test_hybrid_can_pick_a_sentence_past_the_first_window(small_params, cues):
    def long_story(number, key_at):
        others = Source(Record(tuple(r.documents[0] for r in stories(8, start=1000 + 8 * number))))
        texts = [s.text for s in others.sentences if s.position]
        record = story(number)
        texts.insert(key_at, record.references[0])
        return Source(replace(record, documents=(" ".join(texts),)))

    train = [long_story(number, 3 * number + 5) for number in range(12)]
    model = trained("hybrid", small_params, train, epochs=24, cues=cues)
    unseen = long_story(50, key_at=36)
    assert model.summarize(unseen.record.documents, sentences=1) == unseen.record.references[0]


def test_hybrid_drops_a_near_copy_only_with_mmr():
    source = Source(Record(("Storms closed ports today. Storms closed ports. Bread sold.",)))
    for mmr, second in [(True, 2), (False, 1)]:
        offer = Hybrid.offer(source, np.array([0.9, 0.8, 0.1]), Hybrid.resolve({"mmr": mmr}), None)
        offer.taken(next(offer.order))
        assert next(offer.order) == second


def test_hybrid_refuses_to_guess_untrained():
    with pytest.raises(GistmillError, match="retrain"):
        gistmill.summarize("Rain fell.", method="hybrid")


@pytest.mark.parametrize(
    ("heading", "following"),
    [
        ("发明内容", "附图说明"),
        ("【实用新型内容】", "【具体实施方式】"),
        ("三、发明内容：", "四、附图说明："),
        ("BRIEF SUMMARY OF THE INVENTION", "BRIEF DESCRIPTION OF THE DRAWING(S)"),
        ("3. Summary", "Detailed Description"),
    ],
)
def test_the_invention_section_lies_between_headings(heading, following):
    sentences = ["Old pumps leak.", heading, "A new pump.", "It has a seal.", following, "FIG. 1."]
    assert invention_section(sentences) == range(2, 4)


def test_prose_is_no_heading_but_may_follow_one():
    assert invention_section(
        ["Rain.", "Summary judgment was denied.", "发明内容包括泵。"]
    ) == range(3)
    assert invention_section(["背景。", "发明内容：一种泵。", "附图说明了泵。"]) == range(1, 3)


def test_patbertsum_finds_the_section_in_chinese_patents(corpora):
    from gistmill.corpus import read_records

    model, checked = Summarizer.untrained("patbertsum"), 0
    for record in read_records(corpora / "zh-patents"):
        text = record.documents[0]
        if (start := max(text.find("发明内容"), text.find("实用新型内容"))) >= 0:
            [sentence] = model.summarize(text, sentences=1).sentences
            assert start < sentence.start < text.index("具体实施方式", start)
            checked += 1
    assert checked > 20


def test_head_and_tail_keep_whole_sentences():
    assert head_and_tail([50] * 20, head=143, limit=510) == [0, 1, *range(12, 20)]
    assert head_and_tail([50] * 20, head=510, limit=510) == [*range(10)]
    assert head_and_tail([200, 50, 50], head=143, limit=510) == [0, 1, 2]


def test_bertsum_reads_both_ends_of_a_long_section(encoder):
    body = " ".join(record.documents[0] for record in stories(20))
    source = Source(Record((f"Old pumps leak a lot.\n\nSUMMARY\n\nToo short. {body}",)))
    [passage] = PatBertSum().passages(source, Encoder(locate(encoder)))
    assert (passage.indices[0], passage.indices[-1]) == (3, len(source) - 1)
    assert 450 < sum(map(len, passage.tokens)) <= 510
    assert bertsum_input([[2, 7, 3], [2, 3]]) == ([2, 7, 3, 2, 3], [0, 0, 0, 1, 1])


def test_patbertsum_follows_its_formula():
    source = Source(
        Record(("Rain fell all day. " + "Wind " * 7 + "rose. " + "Snow " * 15 + "end.",))
    )
    [analysis] = PatBertSum().analyse([source])
    assert analysis[:, 1:3].tolist() == [[0.5, 1], [1, 0], [0.5, 1]]
    analysis[:, 0] = [0.0, 0.1, -1.0]
    total = 1 / (1 + np.exp(-np.array([0.2, 0.27, -0.5])))
    scores = PatBertSum.offer(source, analysis, PatBertSum.resolve({}), None).scores
    assert scores == pytest.approx((total - total.min()) / np.ptp(total))
