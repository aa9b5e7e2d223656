"""A language's part-of-speech tagger, from a library of the `neural` extra."""

from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from gistmill.errors import GistmillError


class Tagger(NamedTuple):
    module: str
    function: str  # takes a text, and gives each word with its tag; it must download nothing
    content_tags: tuple[str, ...]  # how the tags of nouns, verbs, adjectives and numbers begin

    def library(self) -> ModuleType:
        """The module, which is imported on first use."""
        try:
            return import_module(self.module)
        except ImportError as error:
            raise GistmillError(
                f"Tagging words needs {error.name}. Install gistmill with its `neural` extra."
            ) from error
