"""The rows of the speed table that need a GPU: the papers' networks, in wall-clock time.

The peer runs the same network on the same card, with the same precision and attention, through
a plain transformers loop. "Batched" is that loop with a whole step, or 32 records, in each batch.
"""

import os
import time
from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import partial
from pathlib import Path

import torch
from speed_timing import Row, in_turns, parts, records
from torch import Tensor

from gistmill import Summarizer
from gistmill.methods.base import Training
from gistmill.neural.batching import Input
from gistmill.neural.encoder import Encoder
from gistmill.neural.hub import locate
from gistmill.neural.loop import Schedule, TrainingLoop
from gistmill.neural.scorer import SentenceScorer
from gistmill.record import Record
from gistmill.source import Source
from gistmill.text.passage import Passage

ENCODER = os.environ.get("BENCHMARK_ENCODER", "google-bert/bert-base-multilingual-cased")
PEERS = ("A plain transformers loop", "The same, batched")
ROUNDS, STEPS, RECORDS = 4, 8, 256  # a round has that many steps, or records to score


class Plain(Encoder):
    def states(self, inputs: Sequence[Input], layers: Sequence[int]) -> list[Tensor]:
        rows = [{"input_ids": i, "token_type_ids": s or [0] * len(i)} for i, s in inputs]
        batch = self.tokenizer.pad(rows, return_tensors="pt").to(self.device.name)
        with self.device.autocast():
            hidden = self.model(**batch, output_hidden_states=True).hidden_states
        states = torch.cat([hidden[layer] for layer in layers], dim=-1)
        return list(states[batch["attention_mask"].bool()].split([len(i.ids) for i in inputs]))

    def embed(self, texts: Sequence[str], layers: Sequence[int], longest: int):
        batch = self.tokenizer(
            texts, padding=True, truncation=True, max_length=longest, return_tensors="pt"
        ).to(self.device.name)
        with self.device.autocast():
            states = self.model(**batch).last_hidden_state
        mask = batch["attention_mask"][..., None]
        return ((states * mask).sum(dim=1) / mask.sum(dim=1)).cpu().numpy()


def clock() -> float:
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter()


def against_both(work: str, times: list[float], count: int) -> Iterator[Row]:
    for peer, theirs in zip(PEERS, times[1:], strict=True):
        yield work, times[0] / count, peer, theirs / count, "ms"


def training(model: Summarizer, sources: list[Source]) -> Iterator[Row]:
    method, schedule = model.method, Schedule.of(model.method.params)
    size = schedule.batch * schedule.accumulate

    def fresh(kind: type[Encoder]) -> tuple[SentenceScorer, torch.nn.Module]:
        network = method.build(kind(locate(ENCODER), trainable=True))
        whole = torch.nn.ModuleDict({"reader": network, "encoder": network.text_encoder.model})
        return network, whole.to(network.device_name).train()

    ours, whole = fresh(Encoder)
    loop = TrainingLoop(whole, ours.loss, schedule, ours.text_encoder.device)
    theirs, whole = fresh(Plain)
    adam = torch.optim.Adam(whole.parameters(), schedule.encoder_rate, fused=True)

    def plain(at_once: int, passages: Sequence[Passage]) -> None:
        for step in parts(passages, size):
            for batch in parts(step, at_once):
                with theirs.text_encoder.device.autocast():
                    loss = theirs.loss(batch) * len(batch) / len(step)
                loss.backward()
            torch.nn.utils.clip_grad_norm_(whole.parameters(), 1.0)
            adam.step()
            adam.zero_grad()

    def own(passages: Sequence[Passage]) -> None:
        for number, step in enumerate(parts(passages, size)):
            loop.step(step, 0.1, (0, number))

    labelled = method.labelled(sources, ours.text_encoder, ROUNDS * STEPS * size, seed=0)
    rounds = parts(labelled, STEPS * size)[:ROUNDS]
    times = in_turns((own, partial(plain, schedule.batch), partial(plain, size)), rounds, clock)
    yield from against_both(f"Training `{model.method_name}`, a passage", times, STEPS * size)


def scoring(model: Summarizer, batch: list[Record]) -> Iterator[Row]:
    peer, network = deepcopy(model), model.method.build(Encoder(locate(ENCODER)))
    model.method.network = network.to(network.device_name).eval()
    peer.method.network = peer.method.build(Plain(locate(ENCODER)))
    peer.method.network.to(network.device_name).eval().load_state_dict(network.state_dict())

    def plain(at_once: int, some: Sequence[Record]) -> None:
        for part in parts(some, at_once):
            peer.summarize_records(part)

    sides = model.summarize_records, partial(plain, 1), partial(plain, 32)
    times = in_turns(sides, parts(batch, RECORDS)[:ROUNDS], clock)
    yield from against_both(f"Scoring with `{model.method_name}`, a record", times, RECORDS)


def embedding(batch: list[Record]) -> Iterator[Row]:
    ours, theirs = Encoder(locate(ENCODER)), Plain(locate(ENCODER))
    texts = [sentence.text for record in batch for sentence in Source(record).sentences]

    @torch.no_grad()
    def embed(encoder: Encoder, at_once: int, some: Sequence[str]) -> None:
        for part in parts(some, at_once):
            encoder.embed(part, (-1,), 256)

    count = len(texts) // ROUNDS
    sides = partial(embed, ours, count), partial(embed, theirs, 32), partial(embed, theirs, 1024)
    times = in_turns(sides, parts(texts, count)[:ROUNDS], clock)
    yield from against_both("Embedding a sentence", times, count)


def rows(corpora: Path) -> Iterator[Row]:
    batch = records(corpora, "cnn", "train")[: ROUNDS * max(RECORDS, 32 * STEPS)]
    sources = [*map(Source, batch)]
    for name in ("hybrid", "patbertsum"):
        model = Summarizer.untrained(name, {"profile": "gpu", "encoder": ENCODER, "epochs": 0})
        model.method.fit(Training(sources[:200]))
        model.method.network = None
        yield from training(model, sources)
        yield from scoring(model, batch)
    yield from embedding(batch)
