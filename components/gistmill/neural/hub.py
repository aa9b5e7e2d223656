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
_TEXT_FILES = ["config.json", "*token*.json", "merges.txt", "bpe.codes", *_VOCABULARY]
_WEIGHTS = ["model*.safetensors", "model.safetensors.index.json"]
# Fetched only where the above are missing. torch reads these weights without running code.
_OLD_WEIGHTS = ["pytorch_model*.bin", "pytorch_model.bin.index.json"]
_OLD_VOCABULARY = ["*.model"]
# All that transformers may read of a local folder.
_LOCAL = ["*.json", "*.safetensors", *_TEXT_FILES, *_OLD_WEIGHTS, *_OLD_VOCABULARY]
_TOKENIZER = "tokenizer_config.json"


@dataclass(frozen=True)
class EncoderFiles:
    name: str
    folder: Path
    revision: str  # the hub's commit, or a hash of a local folder's content
    on_hub: bool

    @property
    def has_safetensors(self) -> bool:
        return _has(self.folder, _WEIGHTS)

    def have_changed(self) -> bool:
        return not self.on_hub and _content_hash(self.folder) != self.revision


def locate(name: str, revision: str | None = None) -> EncoderFiles:
    """The encoder's files. The hub is asked only for what hasn't been downloaded yet.

    Args:
        name: A local folder, or a model's name on the hub.
        revision: A commit on the hub. By default, the latest that is known.
    """
    folder = Path(name).expanduser()
    if revision is None and (folder / "config.json").is_file():
        return EncoderFiles(name, folder, _content_hash(folder), on_hub=False)
    with _explain_errors(name, "can't be fetched"):
        folder = _snapshot(name, revision)
    return EncoderFiles(name, folder, folder.name, on_hub=True)


def _content_hash(folder: Path) -> str:
    paths = sorted({path for pattern in _LOCAL for path in folder.glob(pattern) if path.is_file()})
    # Copying a file can keep its time of modification, but not its ctime.
    return digest({p.name: _checksum(p.resolve(), p.stat().st_ctime_ns) for p in paths})


def _snapshot(name: str, revision: str | None) -> Path:
    """Another program may have cached only some of the files. The hub's listing names them all."""
    from huggingface_hub import get_cached_repo_tree, try_to_load_from_cache
    from huggingface_hub.errors import CachedRepoTreeNotFoundError

    def is_listed() -> bool:
        with suppress(CachedRepoTreeNotFoundError):
            return bool(get_cached_repo_tree(name, revision=revision))
        return False

    if is_listed():
        with suppress(OSError):
            return _download(name, revision, local_files_only=True)
    folder = _download(name, revision)
    # Offline, that is whatever the cache has. Without this file, the wrong tokenizer may load.
    if not is_listed() and not try_to_load_from_cache(name, _TOKENIZER, revision=revision):
        raise OSError(f"the hub can't be reached, and its cache has no {_TOKENIZER}")
    return folder


def _download(name: str, revision: str | None, **options: Any) -> Path:
    from huggingface_hub import snapshot_download

    options |= {"revision": revision, "ignore_patterns": "*/*"}
    folder = Path(snapshot_download(name, allow_patterns=_TEXT_FILES + _WEIGHTS, **options))
    for usual, old in ((_WEIGHTS, _OLD_WEIGHTS), (_VOCABULARY, _OLD_VOCABULARY)):
        if not _has(folder, usual):
            snapshot_download(name, allow_patterns=old, **options)
    return folder


def _has(folder: Path, patterns: list[str]) -> bool:
    return any(any(folder.glob(pattern)) for pattern in patterns)


def load_pretrained(files: EncoderFiles, depth: int) -> tuple[Any, Any]:
    """The tokenizer, and the model cut to its first `depth` layers, or whole if that is 0."""
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    from gistmill.neural.architecture import limit_depth

    options: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
    with _explain_errors(files.name, "can't be loaded"), silence_transformers():
        config = AutoConfig.from_pretrained(files.folder, **options)
        if config.is_encoder_decoder:
            raise ValueError("it has a decoder, unlike BERT")
        limit_depth(config, depth)
        tokenizer = AutoTokenizer.from_pretrained(files.folder, **options)
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise ValueError("its tokenizer has no vocabulary")
        # Kernels are code that is fetched from the hub. A config.json can name one for attention.
        options |= {"use_kernels": False, "attn_implementation": None}
        model, found = AutoModel.from_pretrained(
            files.folder, config=config, dtype="float32", output_loading_info=True, **options
        )
        # transformers fills gaps with random numbers. The pooler is never used.
        if missing := sorted(key for key in found["missing_keys"] if "pooler" not in key):
            raise ValueError(f"it has no weights for {missing[0]}")
    if getattr(model, "pooler", None) is not None:
        model.pooler = None
    return tokenizer, model.eval()


@contextmanager
def silence_transformers() -> Iterator[None]:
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
def _explain_errors(name: str, problem: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the libraries raise a dozen unrelated kinds
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise GistmillError(
            f"The encoder {name!r} {problem}: {cause}. Check the name and the network, or set "
            "`encoder` to a folder that holds its config.json, weights and tokenizer."
        ) from error


@cache
def _checksum(path: Path, ctime_ns: int) -> str:
    return checksum(path)
