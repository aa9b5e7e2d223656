"""The one encoder, and how a model keeps it."""

import json
import os
import shutil
import subprocess
import sys
import unicodedata

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

import gistmill
from encoders import tiny_encoder
from gistmill import GistmillError, Summarizer
from gistmill.methods.base import Training
from gistmill.neural import cache
from gistmill.neural.batching import Input, batches
from gistmill.neural.cache import cache_folder
from gistmill.neural.device import Device, best_device
from gistmill.neural.encoder import Encoder
from gistmill.neural.hub import locate
from gistmill.runtime.caching import bypass_caches
from gistmill.saving import save
from gistmill.tuning.study import Plan, tune
from stories import sources

TEXTS = ["The ferry stopped.", "A storm had broken the pier on Friday night.", "Rain."]
PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture(autouse=True)
def on_the_cpu(monkeypatch):
    """A GPU uses no cache. It has tests of its own."""
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)


@pytest.fixture
def encoded(monkeypatch, tmp_path):
    """Every input that goes through a model, with a cache that starts empty."""
    monkeypatch.setenv("GISTMILL_CACHE", str(tmp_path / "cache"))
    seen, run = [], Encoder._run

    def counting(self, inputs, layers):
        seen.extend(tuple(item.ids) for item in inputs)
        return run(self, inputs, layers)

    monkeypatch.setattr(Encoder, "_run", counting)
    return seen


kinds = pytest.mark.parametrize(
    ("kind", "padding"),
    [
        ("bert", 0),
        ("camembert", 1),
        ("distilbert", 0),
        ("modernbert", 0),
        ("mpnet", 1),
        ("roberta", 0),
        ("roberta", 1),
        ("xlm-roberta", 4),
    ],
)


@kinds
def test_batches_give_what_the_model_gives_one_text(kind, padding, tmp_path, monkeypatch):
    monkeypatch.setenv("GISTMILL_PRECISION", "fp32")
    ours = Encoder(locate(tiny_encoder(tmp_path, kind=kind, pad_token_id=padding)))
    for text, embedded in zip(TEXTS, ours.embed(TEXTS, (-1, -2), 64), strict=True):
        ids = ours.tokenizer(text, return_tensors="pt")["input_ids"]
        alone = ours.model(ids, output_hidden_states=True)
        states = torch.cat(alone.hidden_states[:-3:-1]).numpy()
        assert embedded == pytest.approx(np.stack([states.mean(axis=1), states[:, 0]]), abs=3e-3)


@kinds
def test_a_cut_encoder_reads_a_long_text_and_is_saved(kind, padding, tmp_path):
    settings = {"pad_token_id": padding, "max_position_embeddings": 40}
    ours = Encoder(locate(tiny_encoder(tmp_path / "whole", kind=kind, **settings)), depth=1)
    long = [" ".join(TEXTS * 20)]
    assert len(ours.tokenize(long, 512)[0]) >= 35
    ours.save(tmp_path)
    loaded = Encoder.load(tmp_path)
    assert loaded.model.config.num_hidden_layers == 1
    assert np.array_equal(loaded.embed(long, (-1,), 512), ours.embed(long, (-1,), 512))


@pytest.mark.parametrize("method", ["hybrid", "kmeans", "patbertsum"])
@pytest.mark.parametrize(
    ("kind", "settings", "reason"),
    [
        ("gpt2", {}, "only from left to right"),
        ("bert", {"is_decoder": True}, "only from left to right"),
        ("fnet", {}, "padding changes"),
        ("deberta", {}, "GISTMILL_PRECISION=fp32"),
    ],
)
def test_an_unfit_encoder_is_refused_before_training(
    method, kind, settings, reason, tmp_path, encoded, monkeypatch
):
    monkeypatch.setenv("GISTMILL_PRECISION", "bf16")
    plan = Plan(method, 1, {"encoder": tiny_encoder(tmp_path / kind, kind=kind, **settings)})
    with pytest.raises(GistmillError, match=reason):
        tune(plan, Training(sources(4), sources(2, start=100)))
    assert encoded == []


def test_a_saved_model_whose_encoder_would_be_refused_still_loads(tmp_path):
    tiny_encoder(tmp_path / "encoder", kind="gpt2")
    assert Encoder.load(tmp_path).embed(TEXTS, (-1,), 64).shape == (3, 2, 1, 32)


def test_a_local_encoder_that_is_replaced_is_noticed(tmp_path):
    ours = Encoder(locate(tiny_encoder(tmp_path / "local")))
    weights, other = tmp_path / "local" / "model.safetensors", tiny_encoder(tmp_path / "other", 1)
    before = weights.stat()
    shutil.copy(f"{other}/model.safetensors", weights)
    os.utime(weights, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert locate(str(tmp_path / "local")).revision != ours.files.revision
    with pytest.raises(GistmillError, match="changed while in use"):
        ours.save(tmp_path)


@pytest.mark.parametrize("method", ["hybrid", "kmeans", "patbertsum"])
def test_a_chosen_precision_is_part_of_the_revision(method, small_params, monkeypatch):
    revisions = set()
    for precision in ("", "fp32", "bf16"):
        monkeypatch.setenv("GISTMILL_PRECISION", precision)
        revisions.add(Summarizer.untrained(method, small_params[method]).method.revision())
    assert len(revisions) == 3


@pytest.mark.parametrize("exists", [False, True])
def test_the_cache_is_private(exists, encoder, encoded):
    if exists:
        cache_folder().mkdir(parents=True)
        cache_folder().chmod(0o755)
    Encoder(locate(encoder)).embed(TEXTS, (-1,), 64)
    assert any(cache_folder().iterdir()) and cache_folder().stat().st_mode & 0o077 == 0


def test_reading_the_cache_creates_nothing(encoded):
    assert cache.read(["key"]) == {} and not cache_folder().exists()


def test_a_bypassed_cache_gives_nothing_and_loses_nothing(encoder, encoded):
    ours = Encoder(locate(encoder))
    ours.embed(TEXTS, (-1,), 64)
    with bypass_caches():
        ours.embed(TEXTS, (-1,), 64)
    assert len(encoded) == 2 * len(TEXTS)
    ours.embed(TEXTS, (-1,), 64)
    assert len(encoded) == 2 * len(TEXTS)


def test_the_cache_tells_apart_all_that_changes_an_embedding(
    encoder, encoded, tmp_path, monkeypatch
):
    monkeypatch.setenv("GISTMILL_PRECISION", "fp32")

    def is_new(folder=encoder, depth=0, layers=(-1,), longest=64):
        before = len(encoded)
        Encoder(locate(str(folder)), depth).embed(TEXTS[1:2], layers, longest)
        return len(encoded) > before

    assert is_new()
    assert not is_new() and not is_new(shutil.copytree(encoder, tmp_path / "copy"))
    assert is_new(depth=1) and is_new(layers=(-2,)) and is_new(longest=5)
    assert is_new(tiny_encoder(tmp_path / "copy", seed=1))
    monkeypatch.setenv("GISTMILL_PRECISION", "bf16")
    assert is_new()


@pytest.mark.parametrize("method", ["hybrid", "kmeans", "patbertsum"])
def test_tuning_encodes_nothing_twice(method, small_params, encoded):
    plan = Plan(method, 14, small_params[method])
    tuned = tune(plan, Training(sources(4), sources(2, start=100)))
    assert len(encoded) == len(set(encoded)) > 0
    assert any(trial.params != tuned.trials[0].params for trial in tuned.trials)


def test_a_cache_that_cannot_be_written_is_passed_over(encoder, tmp_path, monkeypatch, caplog):
    expected = Encoder(locate(encoder)).embed(TEXTS, (-1,), 64)
    (tmp_path / "file").touch()
    monkeypatch.setenv("GISTMILL_CACHE", str(tmp_path / "file"))
    assert Encoder(locate(encoder)).embed(TEXTS, (-1,), 64) == pytest.approx(expected, abs=0.05)
    assert caplog.text.count("GISTMILL_CACHE") == 1


def test_no_kernels_are_fetched_from_the_hub(encoder, tmp_path):
    path = shutil.copytree(encoder, tmp_path / "copy") / "config.json"
    config = json.loads(path.read_text()) | {"attn_implementation": "flash_attention_2"}
    path.write_text(json.dumps(config))
    model = Encoder(locate(str(path.parent))).model
    assert not model.use_kernels and model.config._attn_implementation == "sdpa"


def test_segments_reach_the_model(encoder):
    inputs = [Input([2, 5, 3], segments) for segments in ([0, 0, 0], [1, 1, 1])]
    assert not torch.allclose(*Encoder(locate(encoder)).states(inputs, (-1,)), atol=0.1)


def test_an_encoder_that_cannot_be_fetched(encoder, tmp_path):
    with pytest.raises(GistmillError, match=r"encoder .*nowhere' can't be fetched.*set `encoder`"):
        Summarizer.untrained("kmeans", {"encoder": str(tmp_path / "nowhere")}).summarize("Rain.")
    wordless = shutil.copytree(encoder, tmp_path / "wordless")
    (wordless / "tokenizer.json").unlink()
    with pytest.raises(GistmillError, match="can't be loaded"):
        Encoder(locate(str(wordless)))
    weights = shutil.copytree(encoder, tmp_path / "partial") / "model.safetensors"
    save_file({k: v.clone() for k, v in load_file(weights).items() if "layer.1" not in k}, weights)
    with pytest.raises(GistmillError, match=r"no weights for encoder\.layer\.1"):
        Encoder(locate(str(weights.parent)))


def test_a_model_carries_a_local_encoder_as_safetensors(encoder, tmp_path):
    local = shutil.copytree(encoder, tmp_path / "local")
    torch.save(load_file(local / "model.safetensors"), local / "pytorch_model.bin")
    (local / "model.safetensors").unlink()
    model = Summarizer.untrained("kmeans", {"encoder": str(local)})
    expected = model.summarize(TEXTS, sentences=2)
    save(model, tmp_path / "model")
    shutil.rmtree(local)
    moved = (tmp_path / "model").rename(tmp_path / "moved")
    assert {path.suffix for path in moved.rglob("*.*")} == {".json", ".safetensors"}
    assert gistmill.load(moved).summarize(TEXTS, sentences=2) == expected
    original = load_file(f"{encoder}/model.safetensors")
    kept = load_file(moved / "encoder" / "model.safetensors")
    assert all(torch.equal(weights, original[name]) for name, weights in kept.items())


def test_a_pretrained_encoder_groups_by_meaning_and_is_saved_as_a_revision(tmp_path):
    try:
        revision = locate(PRETRAINED).revision
    except GistmillError as error:
        pytest.skip(str(error))
    boats = ["The ferry left the harbour.", "A ship sailed from the port.", "Boats went to sea."]
    food = ["The baker sold bread.", "Fresh loaves came from the oven.", "She bought a cake."]
    save(Summarizer.untrained("kmeans", {"encoder": PRETRAINED}), tmp_path)
    assert json.loads((tmp_path / "encoder.json").read_text())["revision"] == revision
    assert not any(tmp_path.rglob("*.safetensors"))
    summary = gistmill.load(tmp_path).summarize(" ".join(boats + food), sentences=2)
    assert [sentence.text in boats for sentence in summary.sentences] == [True, False]


def test_phobert_gets_words_in_nfc(encoder, tmp_path):
    from transformers import PhobertTokenizer

    (tmp_path / "vocab.txt").write_text("học_sinh 1\n", "utf-8")
    merges = [f"{'học_sinh'[:n]} {'học_sinh'[n]}{'</w>' * (n == 7)} 1\n" for n in range(1, 8)]
    (tmp_path / "bpe.codes").write_text("".join(merges), "utf-8")
    ours = Encoder(locate(encoder))
    ours.tokenizer = PhobertTokenizer(str(tmp_path / "vocab.txt"), str(tmp_path / "bpe.codes"))
    [ids] = ours.tokenize([unicodedata.normalize("NFD", "học sinh")], 16)
    assert ours.tokenizer.convert_ids_to_tokens(ids) == ["<s>", "học_sinh", "</s>"]


@pytest.mark.parametrize(("native", "dtype"), [(True, torch.bfloat16), (False, torch.float16)])
def test_cuda_is_chosen_where_there_is_one(native, dtype, monkeypatch):
    monkeypatch.delenv("GISTMILL_PRECISION", raising=False)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: native)
    assert best_device(fine_tuning=True) == Device("cuda", dtype)
    assert best_device() == Device("cuda", torch.float16)


def test_an_overflow_is_an_error_that_names_the_cure(encoder, tmp_path, monkeypatch):
    weights = shutil.copytree(encoder, tmp_path / "loud") / "model.safetensors"
    loud = {k: v * (1e7 if "dense.weight" in k else 1) for k, v in load_file(weights).items()}
    save_file(loud, weights)
    monkeypatch.setenv("GISTMILL_PRECISION", "fp16")
    with pytest.raises(GistmillError, match="GISTMILL_PRECISION=fp32"):
        Encoder(locate(str(weights.parent))).embed(TEXTS, (-1,), 64)
    monkeypatch.setenv("GISTMILL_PRECISION", "fp32")
    assert Encoder(locate(str(weights.parent))).embed(TEXTS, (-1,), 64).any()


def test_batches_hold_each_input_once_and_little_padding(encoder):
    sizes = np.random.default_rng(0).integers(3, 257, 500)
    model = Encoder(locate(encoder)).model
    laid = [*batches([Input([5] * size) for size in sizes], model, Device())]
    assert sorted(number for batch in laid for number in batch.indices) == [*range(500)]
    assert sum(batch.arguments["input_ids"].numel() for batch in laid) < 1.05 * sizes.sum()


def test_without_the_extra_methods_import_and_then_say_what_to_install():
    program = """
import sys
sys.modules.update(torch=None, transformers=None, textblob=None)
from gistmill import GistmillError, Summarizer
from gistmill.methods.base import Training
for name in ("hybrid", "kmeans", "patbertsum", "rbm"):
    model = Summarizer.untrained(name)
    try:
        model.method.fit(Training(()))
        model.summarize("The ferry stopped on Friday.")
    except GistmillError as error:
        print(error)
"""
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert output.count("`neural` extra") == 4
