"""The networks on a GPU. Without one, these are skipped."""

import numpy as np
import pytest
import torch

import gistmill
from gistmill import Summarizer
from gistmill.methods.base import Training
from gistmill.saving import save
from stories import comma_story, sources

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")


@pytest.mark.parametrize("precision", ["bf16", "fp16", "fp32"])
@pytest.mark.parametrize("profile", ["cpu", "gpu"])
@pytest.mark.parametrize("method", ["hybrid", "patbertsum"])
def test_a_model_trained_on_a_gpu_has_learnt_and_says_the_same_on_a_cpu(
    method, profile, precision, small_params, tmp_path, monkeypatch
):
    monkeypatch.setenv("GISTMILL_PRECISION", precision)
    eager = {"epochs": 12, "patience": 12, "batch": 2, "accumulate": 2, "learning_rate": 5e-3}
    model = Summarizer.untrained(method, small_params[method] | eager | {"profile": profile})
    losses, unseen = [], sources(6, start=100)
    model.method.fit(Training(sources(16), unseen, report=lambda _, m: losses.append(m)))
    assert next(model.method.network.parameters()).is_cuda
    assert losses[-1]["train_loss"] < losses[0]["train_loss"] / 2
    save(model, tmp_path)
    expected = np.concatenate(model.method.logits(unseen))

    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setenv("GISTMILL_PRECISION", "fp32")
    loaded = gistmill.load(tmp_path).method
    assert not next(loaded.network.parameters()).is_cuda
    assert np.concatenate(loaded.logits(unseen)) == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize("precision", ["bf16", "fp16", "fp32"])
@pytest.mark.parametrize("profile", ["cpu", "gpu"])
def test_a_tagger_trained_on_a_gpu_says_the_same_on_a_cpu(
    profile, precision, encoder, tmp_path, monkeypatch
):
    def scores(model):
        return np.concatenate([analysis.scores for analysis in model.method.analyse(unseen)])

    monkeypatch.setenv("GISTMILL_PRECISION", precision)
    params = {"profile": profile, "encoder": encoder, "hidden": 16, "blocks": 1, "epochs": 4}
    model = Summarizer.untrained("deepgist", params | {"batch": 4, "learning_rate": 1e-2})
    unseen = [*map(comma_story, range(200, 220))]
    model.method.fit(Training([*map(comma_story, range(120))], unseen))
    assert next(model.method.corrector.tagger.parameters()).is_cuda
    save(model, tmp_path)
    expected = scores(model)

    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setenv("GISTMILL_PRECISION", "fp32")
    assert scores(gistmill.load(tmp_path)) == pytest.approx(expected, abs=0.05)


def test_kmeans_embeds_on_a_gpu_as_on_a_cpu(small_params, monkeypatch):
    def embedded():
        return np.concatenate(Summarizer.untrained("kmeans", small).method.analyse(sources(4)))

    small = small_params["kmeans"]
    on_gpu = embedded()
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setenv("GISTMILL_PRECISION", "fp32")
    assert embedded() == pytest.approx(on_gpu, abs=0.02)
