"""Finds an encoder's files, in a local folder or on the Hugging Face hub, and loads them."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from gistmill.errors import GistmillError
from gistmill.hashing import checksum, digest

_VOCABULARY = ["tokenizer.json", "vocab.*"]
_TEXTS = ["config.json", "*token*.json", "merges.txt", "bpe.codes", *_VOCABULARY]
_WEIGHTS = ["model*.safetensors", "model.safetensors.index.json"]
# Fetched only where the above are lacking. torch reads these weights without running code.
_OLD_WEIGHTS = ["pytorch_model*.bin", "pytorch_model.bin.index.json"]
_OLD_VOCABULARY = ["*.model"]


@dataclass(frozen=True)
class Files:
    name: str
    folder: Path
    revision: str  # the hub's commit, or a hash of a local folder's content
    on_hub: bool

    @property
    def has_safetensors(self) -> bool:
        return _has(self.folder, _WEIGHTS)


def locate(name: str, revision: str | None = None) -> Files:
    """The encoder's files. The hub is asked only for what hasn't been downloaded yet."""
    folder = Path(name).expanduser()
    if revision is None and (folder / "config.json").is_file():
        patterns = _TEXTS + _WEIGHTS + _OLD_WEIGHTS + _OLD_VOCABULARY
        paths = sorted({path for pattern in patterns for path in folder.glob(pattern)})
        sums = [_checksum(path.resolve(), path.stat().st_mtime_ns) for path in paths]
        return Files(name, folder, digest(sums), on_hub=False)
    with _explained(name, "can't be had"):
        folder = _snapshot(name, revision)
    return Files(name, folder, folder.name, on_hub=True)


def _snapshot(name: str, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download

    def fetch(patterns: list[str], **options: Any) -> Path:
        options |= {"allow_patterns": patterns, "ignore_patterns": "*/*"}
        return Path(snapshot_download(name, revision=revision, **options))

    with suppress(OSError):
        folder = fetch(_TEXTS + _WEIGHTS, local_files_only=True)
        # Another program may have downloaded only the tokenizer, or only the weights.
        if _has(folder, _WEIGHTS + _OLD_WEIGHTS) and _has(folder, _VOCABULARY + _OLD_VOCABULARY):
            return folder
    folder = fetch(_TEXTS + _WEIGHTS)
    for usual, old in ((_WEIGHTS, _OLD_WEIGHTS), (_VOCABULARY, _OLD_VOCABULARY)):
        if not _has(folder, usual):
            fetch(old)
    return folder


def _has(folder: Path, patterns: list[str]) -> bool:
    return any(any(folder.glob(pattern)) for pattern in patterns)


def load_pretrained(files: Files, depth: int) -> tuple[Any, Any]:
    """The tokenizer, and the model cut to its first `depth` layers, or whole if that is 0."""
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    safely: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
    with _explained(files.name, "can't be loaded"), quietly():
        config = AutoConfig.from_pretrained(files.folder, **safely)
        if config.is_encoder_decoder:
            raise ValueError("it has a decoder, unlike BERT and its kin")
        if 0 < depth < config.num_hidden_layers:
            config.num_hidden_layers = depth
        tokenizer = AutoTokenizer.from_pretrained(files.folder, **safely)
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise ValueError("its tokenizer has no vocabulary")
        safely["use_kernels"] = False  # on a GPU, they are code that is fetched from the hub
        model, found = AutoModel.from_pretrained(
            files.folder, config=config, dtype="float32", output_loading_info=True, **safely
        )
        # transformers fills gaps with random numbers. The pooler is never used.
        if lacking := sorted(key for key in found["missing_keys"] if "pooler" not in key):
            raise ValueError(f"it has no weights for {lacking[0]}")
    if getattr(model, "pooler", None) is not None:
        model.pooler = None
    return tokenizer, model.eval()


@contextmanager
def quietly() -> Iterator[None]:
    """Hides transformers' bars and its list of the weights that a bare encoder leaves unused."""
    from transformers.utils import logging

    verbosity = logging.get_verbosity()
    hook = logging.set_tqdm_hook(lambda bar, args, kwargs: bar(*args, **kwargs | {"disable": True}))
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        logging.set_tqdm_hook(hook)


@contextmanager
def _explained(name: str, trouble: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the libraries raise a dozen unrelated kinds
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise GistmillError(
            f"The encoder {name!r} {trouble}: {cause}. Check the name and the network, or set "
            "`encoder` to a folder that holds its config.json, weights and tokenizer."
        ) from error


@cache
def _checksum(path: Path, modified: int) -> str:
    return checksum(path)
