"""What is particular to `textrank`, `lsa`, `kl`, `kmeans` and `rbm`; and long texts, for all."""

import math
import tracemalloc
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from gistmill import Summarizer
from gistmill.length import Length
from gistmill.methods import get_method, kl
from gistmill.methods.base import Training
from gistmill.methods.kl import KLSum
from gistmill.methods.kmeans import KMeans
from gistmill.methods.lsa import LSA
from gistmill.methods.rbm import RBM
from gistmill.methods.textrank import TextRank
from gistmill.neural import scorer
from gistmill.neural.rbm import DeepRBM
from gistmill.record import Record
from gistmill.runtime.caching import bypass_caches
from gistmill.source import Source
from gistmill.text.tagging import content_words
from stories import sources, stories

NEWS = (
    "Storms hit northern ports. Ports closed early. Storms closed ports, roads and small airports. "
    "Bread sold early. It is so. Roads flooded near northern farms. Farms lost bread wheat."
)


def source(text=NEWS, **fields):
    return Source(Record((text,), language="en", **fields))


def joined(count):
    return source(" ".join(record.documents[0] for record in stories(count)))


def test_textrank_is_pagerank_on_the_papers_edges():
    text = source()
    logs = [math.log(max(len(terms), 2)) for terms in text.terms]
    shared = np.array([[len({*a} & {*b}) * (a is not b) for a in text.terms] for b in text.terms])
    edges = shared / np.add.outer(logs, logs)
    walk = 0.85 * edges / np.maximum(edges.sum(axis=0), 1e-9)
    exact = np.linalg.solve(np.eye(7) - walk, np.full(7, 0.15 / 7))
    assert TextRank().analyse([text])[0] == pytest.approx(exact, abs=1e-4)


@pytest.mark.parametrize("text", [source(), joined(51)], ids=["short", "long"])
def test_lsa_measures_sentences_in_the_strongest_topics(text):
    matrix = text.term_counts.sparse(text.term_counts.counts).toarray() * text.idf
    matrix[text.term_counts.is_isolated] = 0
    vectors, squares, _ = np.linalg.svd(matrix @ matrix.T)
    exact = vectors[:, 0] ** 2 * squares[0]
    assert LSA({"topics": 1}).analyse([text])[0] ** 2 == pytest.approx(exact, abs=1e-3)


def test_each_pick_of_kl_leaves_the_lowest_divergence():
    text, picked = source(), []
    whole = Counter(term for terms in text.terms for term in terms)

    def divergence(indices):
        summary = Counter(term for index in indices for term in text.terms[index])
        size = summary.total() + 0.1 * len(whole)
        shares = {term: count / whole.total() for term, count in whole.items()}
        return sum(p * math.log(p * size / (summary[term] + 0.1)) for term, p in shares.items())

    offer = KLSum.offer(text, KLSum().analyse([text])[0], KLSum.resolve({}), None)
    for _, index in zip(range(4), offer.order, strict=False):
        others = [i for i in range(len(text)) if i not in picked and text.terms[i]]
        assert divergence([*picked, index]) == pytest.approx(
            min(divergence([*picked, other]) for other in others)
        )
        picked.append(index)
        offer.taken(index)


def test_kmeans_takes_the_sentence_nearest_each_centre():
    points = np.array([[0.0], [1], [2], [50], [51], [52], [100]])
    for length in (Length("sentences", 3), Length("about", 12)):
        offer = KMeans.offer(source(), points, KMeans.resolve({}), length)
        assert [*offer.order][:3] == [1, 4, 6]


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("en", "The old ferry slowly sank.", ("old", "ferry", "sank")),
        ("vi", "Học sinh đã mua bánh mì.", ("học sinh", "mua", "bánh mì")),
        ("zh", "他们已经修好了码头。", ("修 好", "码 头")),
        ("de", "Die Fähre sank.", ("die", "fähre", "sank")),
    ],
)
def test_tags_keep_the_content_words(language, text, words):
    assert content_words(text, language) == words


def test_rbm_has_the_papers_four_features():
    text = source("Storms hit ports. It is so. Bread prices rose. Ports shut.", title="Port storms")
    title, position, weight, concept = RBM().features(text).T
    assert (title.tolist(), position.tolist()) == ([1, 0, 0, 0.5], [1, 0, 0, 1])
    assert weight.argmax() == 0 and weight[1] == 0
    # Of four windows, "port" is in two and the rest in one: pairs carry 1 bit with it, 2 without.
    assert concept == pytest.approx([4 / 6, 0, 1, 1 / 6])


def test_each_stage_of_rbm_lowers_the_loss_on_unseen_sentences():
    method, curves = RBM({"tags": False}), {}

    def report(step, metrics):
        for name, value in metrics.items():
            curves.setdefault(name, []).append(value)

    method.fit(Training(sources(20, key_at=2), sources(5, key_at=2, start=100), report=report))
    unseen = np.concatenate([method.features(text) for text in sources(10, key_at=2, start=200)])
    unseen = torch.tensor(unseen, dtype=torch.float)
    by_the_mean = torch.nn.functional.binary_cross_entropy(unseen.mean(0).expand_as(unseen), unseen)
    assert method.network.loss(unseen) < by_the_mean < DeepRBM(method.network.sizes).loss(unseen)
    for name in ("rbm1_validation_loss", "rbm2_validation_loss", "validation_loss"):
        assert min(curves[name]) < curves[name][0]


def test_rbm_ranks_by_threshold_then_query_then_features():
    text = source("Rain fell. Wind rose. Snow came. Hail hit.")
    analysis = np.array([[1, 1, 1, 0, 5], [0.1, 0, 0, 1, 1], [0.5, 0, 0, 1, 0], [1, 1, 0, 1, 0]])
    assert [*RBM.offer(text, analysis, RBM.resolve({"threshold": 0.5}), None).order] == [1, 3, 2, 0]


@pytest.fixture(scope="module")
def long_text():
    sentences = [f"Port {n} shut dock {n % 97}." for n in range(4000)]
    return replace(stories(1)[0], documents=(" ".join(sentences),))


class LargestTensor(TorchDispatchMode):
    """Notes the size of each tensor that torch makes, which tracemalloc doesn't see."""

    bytes = 0

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        result = operation(*args, **kwargs or {})
        for item in result if isinstance(result, tuple | list) else [result]:
            if isinstance(item, torch.Tensor):
                self.bytes = max(self.bytes, item.untyped_storage().nbytes())
        return result


@pytest.mark.parametrize("name", ["hybrid", "kl", "kmeans", "lsa", "patbertsum", "rbm", "textrank"])
def test_memory_is_not_quadratic(name, small_params, long_text, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setitem(scorer._BATCH_SIZE, "cpu", 4)  # a usual batch is as large as all pairs here
    model = Summarizer.untrained(name, {"tags": False} if name == "rbm" else small_params.get(name))
    model.method.fit(Training(sources(4)))
    model.summarize(NEWS)
    text = Source(long_text)
    tracemalloc.start()
    with bypass_caches(), LargestTensor() as largest:
        [summary] = model.summarize_sources([text], Length("sentences", 5))
    outside_torch = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    all_pairs = 2 * len(text) ** 2  # the bytes of a sentences × sentences matrix, in 16 bits
    assert len(summary.sentences) == 5
    assert (largest.bytes > 0) == model.method.neural
    assert largest.bytes < all_pairs and outside_torch < all_pairs


SUBJECT = [
    "The council repaired the harbour wall.",
    "Storms had cracked the harbour wall.",
    "The council expects more storms.",
]
UNRELATED = ["It was late.", "Seven purple giraffes juggled flaming pianos at a carnival."]


@pytest.mark.parametrize("name", ["kl", "lexrank", "lsa", "textrank"])
@pytest.mark.parametrize("extra", [0, 200, 600], ids=["solved", "iterated", "sparse"])
def test_a_sentence_that_shares_no_word_ranks_last(name, extra):
    more = [f"The council mended wall {n}." for n in range(extra)]
    text, method = source(" ".join([*UNRELATED, *SUBJECT, *more])), get_method(name)()
    scores = method.offer(text, method.analyse([text])[0], method.params, None).scores
    assert scores[:2].max() < scores[2:].min()


@pytest.mark.parametrize("name", ["kl", "lexrank", "lsa", "textrank"])
@pytest.mark.parametrize("extra", [0, 600])
def test_a_summary_keeps_to_the_subject(name, extra):
    noise = [f"Item{n} thing{n}." for n in range(extra)]
    summary = Summarizer.untrained(name).summarize(" ".join([*UNRELATED, *SUBJECT, *noise]))
    assert summary == " ".join(SUBJECT)


@pytest.mark.parametrize("name", ["kl", "lexrank", "lsa"])
def test_where_no_sentences_share_a_word_one_with_content_still_wins(name):
    summary = Summarizer.untrained(name).summarize("It is so. Rain fell. Bread sold.", sentences=2)
    assert summary == "Rain fell. Bread sold."


def test_kl_rates_the_sentences_no_more_often_for_a_longer_summary(monkeypatch):
    monkeypatch.setattr(kl, "_MAX_ROUNDS", 20)
    ratings, by_score = [], kl.by_score
    monkeypatch.setattr(kl, "by_score", lambda scores: ratings.append(None) or by_score(scores))
    text = " ".join(f"Port{n % 89} shut dock{n % 97}." for n in range(2000))
    summary = Summarizer.untrained("kl").summarize(text, ratio=0.2)
    assert len(summary.sentences) == 400 and len(ratings) <= 21
    # It still spreads over the text's terms.
    assert len(set(summary.split())) == 89 + 1 + 97
