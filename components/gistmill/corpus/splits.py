"""Tells from the names in a folder which files are `train`, `validation` and `test`."""

import re
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from gistmill.corpus.documents import DOCUMENTS
from gistmill.corpus.files import extension

SPLITS = ("train", "validation", "test")

_SPLIT_WORDS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("validation", "valid", "val", "dev"), "validation"),
    **dict.fromkeys(("test", "testing"), "test"),
}
_NUMBERED = re.compile(r"[-_]\d+(-of-\d+)?$")
_SHARD = re.compile(r"-\d+-of-\d+(?:-[0-9a-f]+)?")  # as Hugging Face names its files
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+")
_FILLERS = {"data", "dataset", "set", "split"}
_JOINED = re.compile(f"^({'|'.join(_SPLIT_WORDS)})(?:set|data)$")  # as in testset.csv


def splits_of(names: Sequence[Path]) -> list[str | None]:
    """For each path within a corpus, the split that its folders' or its own name gives.

    `test.csv` always is one. `news_test.csv` is one only beside a `news_train` table or folder.
    """
    parts = [_named_parts(name) for name in names]
    words = {part: _split_word(part) for path in parts for part in path}
    with_train = {rest for word, rest in words.values() if word == "train"}
    paired = with_train & {rest for word, rest in words.values() if word not in (None, "train")}

    def split(path: list[Path]) -> str | None:
        exact = (_SPLIT_WORDS.get(_NUMBERED.sub("", p.name.lower().split(".")[0])) for p in path)
        inferred = (word for word, rest in map(words.__getitem__, reversed(path)) if rest in paired)
        return next(filter(None, chain(exact, inferred)), None)

    return [*map(split, parts)]


def _named_parts(name: Path) -> list[Path]:
    """The folders on the way, and a table without its extension. A document names no split."""
    folders = list(reversed(name.parents[:-1]))
    if extension(name) in DOCUMENTS:
        return folders
    return [*folders, name.with_name(name.name[: name.name.lower().rindex(extension(name))])]


def _split_word(part: Path) -> tuple[str | None, Path]:
    """The split that a name mentions last, if any, and the path without that word."""
    words = [word.lower() for word in _WORD.findall(_SHARD.sub("", part.name))]
    words = [_JOINED.sub(r"\1", word) for word in words]
    indices = [index for index, word in enumerate(words) if word in _SPLIT_WORDS]
    split = _SPLIT_WORDS[words.pop(indices[-1])] if indices else None
    return split, part.parent / "-".join(
        ["", *(word for word in words if word not in _FILLERS), ""]
    )
