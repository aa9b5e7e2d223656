"""Copies in models' word lists, and the versions that saw a record."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from hashlib import sha256
from typing import Any

from gistmill.methods import get_method, method_table
from gistmill.record import Record
from gistmill.saving import MANIFEST, also_accepting
from gistmill.text.languages import detect_language, get_language
from gistmill.text.markup import plain_text
from gistmill.text.words import tokenize, visible
from gistmill_flows.forgetting.artifacts import Artifact, runs_of
from gistmill_flows.forgetting.copies import Copy, Erasure
from gistmill_registry.store.connection import Store
from gistmill_registry.versions.files import unused_files
from gistmill_registry.versions.models import Models
from gistmill_registry.versions.packaging import (
    MODEL_FOLDER,
    PROFILE_FILE,
    SEEN_FILE,
    SUMMARIZER_FOLDER,
)


@dataclass(frozen=True)
class WordList:
    """A JSON file whose keys, at any depth, are words. In a drift profile they are in a list."""

    owner: str
    file: Artifact
    manifest: Artifact | None = None  # if that has the file's checksum

    @cached_property
    def content(self) -> Any:
        """None if the file was cut short, as by a killed retrain."""
        with suppress(ValueError):
            return json.loads(self.file.read() or "null") or {}
        return None

    def words(self) -> set[str]:
        content = self.content or {}
        return {*(_keys(content) if self.manifest else content.get("vocabulary", ()))}

    def remove(self, words: set[str]) -> None:
        if not self.manifest:
            kept = [word for word in self.content["vocabulary"] if word not in words]
            return self.file.write(json.dumps(self.content | {"vocabulary": kept}))
        text = json.dumps(_blanked(self.content, words), ensure_ascii=False)
        name, checksum = self.file.uri.rpartition("/")[2], sha256(text.encode()).hexdigest()
        with suppress(ValueError):  # with no whole manifest, the model never loaded
            self.manifest.write(also_accepting(self.manifest.read(), name, checksum))
        return self.file.write(text)


def word_list_copies(erasure: Erasure, stored: Iterable[Record]) -> Iterator[Copy]:
    """Word lists that have a term which none of the other `stored` records has."""
    if not erasure.records:
        return
    lists = [each for store in erasure.stores for each in _word_lists(store, erasure.name)]
    for each in (each for each in lists if each.content is None):
        yield Copy(f"a half-written word list of {each.owner}", partial(each.file.write, ""))
    listed = set().union(*(each.words() for each in lists))
    own = listed & set().union(*map(_words_of, erasure.records))
    for record in stored:
        if not own:
            return
        if record not in erasure.forgotten:
            own -= _words_of(record)
    for each in lists:
        if words := own & each.words():
            file = each.file.uri.rpartition("/")[2]
            yield Copy(
                f"words ({len(words):,}) in {file} of {each.owner}", partial(each.remove, words)
            )


def versions_that_saw(erasure: Erasure) -> list[int]:
    store, name = erasure.stores[0], erasure.name
    models, keys = Models(store), erasure.text_keys
    return [
        number
        for number in (models.versions(name) if models.find(name) else ())
        if keys.intersection(
            Artifact(store, f"{models.files_uri(name, number)}/{SEEN_FILE}").read().split()
        )
    ]


def _word_lists(store: Store, name: str) -> Iterator[WordList]:
    files = {file for method in method_table() if (file := get_method(method).word_list)}
    for folder, owner in _model_folders(store, name).items():
        yield WordList(owner, Artifact(store, f"{folder}/{PROFILE_FILE}"))
        manifest = Artifact(store, f"{folder}/{SUMMARIZER_FOLDER}/{MANIFEST}")
        for file in sorted(files):
            yield WordList(owner, Artifact(store, f"{folder}/{SUMMARIZER_FOLDER}/{file}"), manifest)


def _model_folders(store: Store, name: str) -> dict[str, str]:
    """The URI of each, and whose it is."""
    models, folders = Models(store), {}
    for run in runs_of(store, name, "method"):
        # Release 0.1.0 kept the profile beside the model's folder.
        for folder in (run.info.artifact_uri, f"{run.info.artifact_uri}/{MODEL_FOLDER}"):
            folders[folder] = f"MLflow's run {run.info.run_id}"
    for experiment in models.experiments(name):
        for copy in unused_files(store, experiment, ()):
            folders[copy.artifact_location] = f"MLflow's model {copy.model_id}"
    for number in models.versions(name) if models.find(name) else ():
        folders[models.files_uri(name, number)] = f"{name}/{number}"
    return folders


def _words_of(record: Record) -> set[str]:
    """In each form that a word list may have: tokens, terms, and the topic's name."""
    texts = [visible(plain_text(text)) for text in record.documents]
    language = get_language(record.language or detect_language(texts))
    tokens = tokenize(" ".join(texts))
    return {*tokens, *language.terms(tokens), " ".join(tokenize(record.topic or ""))} - {""}


def _keys(content: Any) -> Iterator[str]:
    for key, value in content.items() if isinstance(content, dict) else ():
        yield key
        yield from _keys(value)


def _blanked(content: Any, words: set[str]) -> Any:
    """Each of the words becomes a name that no text has, so the other words' weights stay."""
    if not isinstance(content, dict):
        return content
    return {
        f"#{number}" if key in words else key: _blanked(value, words)
        for number, (key, value) in enumerate(content.items())
    }
