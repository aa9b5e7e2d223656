"""The tables of `fuzzy` and `rbm`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from papers_runs import Bench, Row, Splits, figures, means, scored, table, without_query
from sklearn.metrics import log_loss

from gistmill.length import Length
from gistmill.methods import get_method
from gistmill.methods.base import Training
from gistmill.methods.fuzzy import Fuzzy
from gistmill.methods.rbm import RBM
from gistmill.rouge.measure import Measure
from gistmill.source import Source
from gistmill.summary import Summary
from gistmill.text.tagging import tagged
from gistmill.text.words import tokenize
from gistmill.tuning.objective import Objective

RATIOS = (0.8, 0.6, 0.4, 0.2)


def _same(a: str, b: str) -> bool:
    """Annotators split sentences in their own way: one may be most of the other."""
    short, long = sorted((" ".join(tokenize(text)) for text in (a, b)), key=len)
    return short in long and 2 * len(short) > len(long)


def _agreement(source: Source, picked: Sequence[str]) -> np.ndarray:
    """Sentence precision, recall and F, each the mean over the annotators."""
    rows = []
    for wanted in filter(None, source.record.extracts):
        hits = np.array([[_same(mine, theirs) for theirs in wanted] for mine in picked])
        p, r = hits.any(axis=1).mean(), hits.any(axis=0).mean()
        rows.append([p, r, 2 * p * r / (p + r) if p + r else 0.0])
    return np.mean(rows, axis=0)


def _texts(summary: Summary) -> list[str]:
    return [sentence.text for sentence in summary.sentences]


def _on_vims(bench: Bench, method: str) -> Row:
    """Precision at each ratio, then recall and F at the last."""
    splits = bench.splits("vims")
    test = [source for source in splits["test"] if any(source.record.extracts)]
    if method == "all":
        every = [_agreement(source, [s.text for s in source.sentences]) for source in test]
        return figures(test, [[row[0]] * 3 + [*row] for row in every])
    model = bench.tuned("vims", splits, method, Length("ratio", RATIOS[-1]))
    at = []
    for ratio in RATIOS:
        summaries = model.summarize_sources(test, Length("ratio", ratio))
        at.append(np.array([*map(_agreement, test, map(_texts, summaries))]))
    return figures(test, np.column_stack([*(rows[:, 0] for rows in at), at[-1][:, 1:]]))


def _reconstruction(bench: Bench) -> Row:
    from gistmill.neural.rbm import DeepRBM

    splits, method = bench.splits("vims"), RBM()
    method.fit(Training(splits["train"], splits["validation"]))
    assert method.network
    unseen = np.concatenate([method.features(source) for source in splits["test"]])
    guesses = {
        "untrained": DeepRBM(method.network.sizes).reconstruct(unseen),
        "each feature's mean": np.broadcast_to(unseen.mean(axis=0), unseen.shape),
        "trained": method.network.reconstruct(unseen),
        "a perfect copy": unseen,
    }
    sides, weights = np.repeat([1, 0], unseen.size), np.append(unseen, 1 - unseen)
    losses = {
        name: round(log_loss(sides, np.append(guess, guess), sample_weight=weights), 3)
        for name, guess in guesses.items()
    }
    return {"losses": losses}


def extracts(bench: Bench) -> None:
    columns = [f"Precision at {ratio:.0%}" for ratio in RATIOS]
    line = table("Against the extracts of vims", "", *columns, "Recall at 20%", "F at 20%")
    for method in ("fuzzy", "rbm", "lead", "all"):
        row = bench.remembered(["vims", method], partial(_on_vims, bench, method))
        line(method, *means(row, 2))
    losses = bench.remembered(["vims", "reconstruction"], partial(_reconstruction, bench))
    print("\nrbm's cross-entropy on the sentences of `test`:", losses["losses"])


def query(bench: Bench) -> None:
    def unasked() -> Row:
        splits = {name: [*map(without_query, s)] for name, s in bench.splits("qmsum").items()}
        model = bench.tuned("qmsum-unasked", splits, "rbm")
        return scored(splits["test"], model.summarize_sources(splits["test"]))

    line = table("rbm on qmsum", "", "ROUGE-1", "ROUGE-2", "ROUGE-L")
    line("rbm", *means(bench.rouge("qmsum", "rbm")))
    line("rbm, not given the query", *means(bench.remembered(["qmsum", "unasked"], unasked)))
    line("lead, which puts matches first", *means(bench.rouge("qmsum", "lead")))


def topics(bench: Bench) -> None:
    def compute() -> Row:
        distinct = {source.record.text_key: source for source in bench.splits("bbc")["test"]}
        ordered = [distinct[key] for key in sorted(distinct)]
        held, method = ordered[: len(ordered) // 5], Fuzzy()
        method.fit(Training(ordered[len(held) :]))
        guesses = (method.topic_of(Source(replace(s.record, topic=None))) for s in held)
        right = [[100 * (g == s.record.topic)] for g, s in zip(guesses, held, strict=True)]
        return figures(held, right)

    row = bench.remembered(["bbc", "topics"], compute)
    print(f"\nfuzzy finds the topic of {means(row)[0]}% of {len(row['texts'])} unseen articles.")


def _segmented(source: Source) -> Source:
    """A copy whose tokens are a segmenter's words, and whose terms are those without pairs."""
    copy = Source(source.record)
    copy.language = replace(copy.language, token_pairs=False)
    for index, sentence in enumerate(copy.sentences):
        found = (" ".join(tokenize(word)) for word, _ in tagged(sentence.text, copy.language.code))
        copy.sentences[index] = sentence._replace(tokens=tuple(filter(None, found)))
    return copy


def _validated(bench: Bench, corpus: str, method: str, segment: bool) -> Row:
    """The tuning objective's mean ROUGE. `test` plays no part, because this row is a choice."""
    splits: Splits = {name: bench.splits(corpus)[name][:500] for name in ("train", "validation")}
    fixed = {"tags": segment} if method == "rbm" else {}
    if method == "fuzzy" and segment:
        splits = {name: [*map(_segmented, sources)] for name, sources in splits.items()}
    model = bench.tuned(f"{corpus}-words", splits, method, **fixed)
    training = Training(splits["train"], splits["validation"])
    objective = Objective(get_method(method), training, Measure())
    scores = objective.scores(model.method.params, model.length, training.report)
    return figures(objective.sources, scores.mean(axis=1, keepdims=True))


def words(bench: Bench) -> None:
    line = table("Words: mean ROUGE on validation", "", "N-grams", "Segmenter", "Gain")
    for corpus in ("vietnews", "zh-news"):
        for method in ("fuzzy", "rbm"):
            plain, split = (
                bench.remembered(
                    [corpus, method, "words", segment],
                    partial(_validated, bench, corpus, method, segment),
                )
                for segment in (False, True)
            )
            line(f"{method} on {corpus}", *means(plain), *means(split), *means(split, less=plain))
