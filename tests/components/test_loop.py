"""The one training loop."""

import logging
import multiprocessing
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event

import pytest
import torch
from torch import nn

from gistmill import GistmillError
from gistmill.neural.checkpoints import locked
from gistmill.neural.device import Device
from gistmill.neural.loop import RunOptions, Schedule, TrainingLoop, seeded

SCHEDULE = Schedule(epochs=6, batch=4, learning_rate=0.05, warmup=2, decay=0.9, patience=6)
POINTS = [(x / 10, 2 * x / 10) for x in range(16)]
CPU = Device()


def train(
    schedule=SCHEDULE,
    validation=POINTS,
    dropout=0.0,
    stop=None,
    folder=None,
    device=CPU,
    room=16,
    workers=0,
):
    """Fits a line. Returns its weights at each check and at the end, the curves and the batches."""
    with seeded(0):
        model = nn.Sequential(nn.Linear(1, 8), nn.Dropout(dropout), nn.Linear(8, 1))
    weights, curves, batches = [], [], []

    def loss(batch):
        if len(batch) > room:
            raise torch.OutOfMemoryError
        if model.training:
            batches.append(batch)
        if len(batches) == stop:
            raise KeyboardInterrupt
        x, y = torch.tensor(batch).T
        return (model(x[:, None])[:, 0] - y).square().mean()

    def report(step, metrics):
        curves.append(metrics["validation_loss"])
        weights.append(nn.utils.parameters_to_vector(model.parameters()).detach())

    options = RunOptions(checkpoints=folder, report=report, workers=workers)
    TrainingLoop(model, loss, schedule, device).run("a line", POINTS, validation, options)
    return [*weights, nn.utils.parameters_to_vector(model.parameters())], curves, batches


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float16])
def test_it_learns_at_each_precision(dtype):
    _, curves, _ = train(replace(SCHEDULE, epochs=20), device=Device("cpu", dtype))
    assert min(curves) < curves[0] / 10


def test_an_interrupted_run_ends_as_an_unbroken_one(tmp_path):
    schedule = replace(SCHEDULE, keep=2)
    weights, curves, batches = train(schedule, dropout=0.2)
    with pytest.raises(KeyboardInterrupt):
        train(schedule, dropout=0.2, stop=11, folder=tmp_path)
    resumed = train(schedule, dropout=0.2, folder=tmp_path)
    assert torch.equal(resumed[0][-1], weights[-1])
    assert resumed[1:] == (curves, batches[8:])
    again = train(schedule, dropout=0.2, folder=tmp_path)
    assert torch.equal(again[0][-1], weights[-1]) and again[1:] == (curves, [])
    assert {path.name for path in tmp_path.iterdir()} <= {"latest.safetensors", "lock"}


def test_workers_change_no_result_and_end_with_the_run():
    weights, *rest = train(dropout=0.2)
    with_workers, *their_rest = train(dropout=0.2, workers=2)
    assert torch.equal(with_workers[-1], weights[-1]) and their_rest == rest
    before = {*multiprocessing.active_children()}
    with pytest.raises(KeyboardInterrupt):
        train(stop=3, workers=2)
    assert {*multiprocessing.active_children()} <= before


def test_checkpoints_are_private(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old").chmod(0o755)
    for folder in (tmp_path / "old", tmp_path / "new" / "fit"):
        train(folder=folder)
        assert (folder / "latest.safetensors").exists() and folder.stat().st_mode & 0o077 == 0


def test_a_second_worker_in_one_folder_waits_and_gets_the_firsts_weights(tmp_path, monkeypatch):
    waiting = Event()
    monkeypatch.setattr(logging.getLogger(locked.__module__), "warning", lambda *_: waiting.set())
    weights, _, _ = train(folder=tmp_path / "done")
    with ThreadPoolExecutor(1) as pool:
        with locked(tmp_path / "shared"):
            second = pool.submit(train, folder=tmp_path / "shared")
            assert waiting.wait(60)
            shutil.copy(tmp_path / "done" / "latest.safetensors", tmp_path / "shared")
        theirs, _, batches = second.result()
    assert torch.equal(theirs[-1], weights[-1]) and batches == []


def test_it_stops_early_and_goes_back_to_the_best():
    opposite = [(x, -y) for x, y in POINTS]
    weights, curves, _ = train(replace(SCHEDULE, learning_rate=0.01, patience=2), opposite)
    assert len(curves) == 3 and torch.equal(weights[-1], weights[0])


def test_the_best_checkpoints_are_averaged():
    weights, curves, _ = train(replace(SCHEDULE, keep=3))
    best = sorted(range(len(curves)), key=curves.__getitem__)[:3]
    assert torch.allclose(weights[-1], torch.stack([weights[n] for n in best]).mean(dim=0))


def test_accumulating_is_the_same_as_a_larger_batch():
    whole = train(replace(SCHEDULE, batch=6))[0][-1]
    assert torch.allclose(train(replace(SCHEDULE, batch=2, accumulate=3))[0][-1], whole, atol=1e-4)


def test_a_batch_too_large_for_the_memory_is_taken_in_parts():
    assert torch.allclose(train(room=1)[0][-1], train()[0][-1], atol=1e-4)
    with pytest.raises(GistmillError, match="memory is too small"):
        train(room=0)


def test_the_rate_warms_up_and_falls():
    by_epoch = Schedule(epochs=10, batch=1, learning_rate=1, warmup=4, decay=0.9)
    assert [by_epoch.rate_factor(step, 10) for step in (0, 3, 9, 10, 20)] == [0.25, 1, 1, 0.9, 0.81]
    assert replace(by_epoch, decay=None).rate_factor(15, 10) == 0.5
    assert replace(by_epoch, warmup=1000).rate_factor(9, 10) == 1


def test_a_limit_on_steps_ends_with_a_check():
    _, curves, batches = train(replace(SCHEDULE, most_steps=6))
    assert (len(curves), len(batches)) == (2, 6)


def test_a_loss_that_is_no_number_is_an_error():
    with pytest.raises(GistmillError, match="learning_rate"):
        train(validation=[(0.0, float("nan"))])


def test_an_annealed_rate_falls_in_a_line():
    schedule = Schedule(epochs=10, batch=1, learning_rate=1, warmup=2, anneal=True)
    factors = [schedule.rate_factor(step, steps_per_epoch=2) for step in (0, 2, 10, 19)]
    assert factors == pytest.approx([0.5, 0.9, 0.5, 0.05])


def test_an_overflow_in_one_optimizer_spoils_no_weights_of_the_other():
    model = torch.nn.ModuleDict({"blocks": torch.nn.Linear(2, 2)})
    weight, bias = model.parameters()  # Muon's and Adam's
    before = bias.detach().clone()
    schedule = Schedule(epochs=1, batch=1, learning_rate=0.1, muon=True)

    def loss(batch):
        return batch[0] * weight.sum() + bias.sum()

    loop = TrainingLoop(model, loss, schedule, Device("cpu", torch.float16))
    loop.step([float("nan")], 1.0, [0])
    assert bias.equal(before)
    loop.step([1.0], 1.0, [1])
    assert (bias < before).all() and weight.isfinite().all()
