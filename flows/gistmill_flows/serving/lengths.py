"""Reads the length that a request asks for."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from gistmill.errors import GistmillError
from gistmill.length import Length
from gistmill_flows.serving.messages import HttpError

_Count = Annotated[int, Field(ge=1, le=10**9)]


class LengthFields(BaseModel):
    """At most one of these. With none, the model uses its own length."""

    sentences: _Count | None = Field(None, description="Exactly this many sentences.")
    words: _Count | None = Field(None, description="At most this many words.")
    chars: _Count | None = Field(None, description="At most this many characters.")
    ratio: float | None = Field(None, gt=0, le=1, description="At most this share of the words.")


LENGTH_FIELDS = tuple(LengthFields.model_fields)
_LENGTH_WORDS = {
    *("sentence", "word", "char", "ratio", "character", "token", "line", "paragraph"),
    *("length", "len", "limit", "max", "min", "maxlength", "maxword", "maxchar", "percent"),
}


def read_length(fields: Mapping[str, Any], status: int = 422) -> Length | None:
    """The length among a record's fields. A wrong value is refused with `status`."""
    for name, value in fields.items():
        if _is_unknown_length(name, value):
            known = ", ".join(LENGTH_FIELDS)
            raise HttpError(422, f"There is no length {name[:40]!r}. Use one of: {known}.")
    given = {name: fields[name] for name in LENGTH_FIELDS if fields.get(name) is not None}
    if any(isinstance(value, bool) for value in given.values()):
        raise HttpError(status, "A length is a number, not true or false.")
    try:
        return Length.of(**dict(LengthFields(**given))) if given else None
    except ValidationError as error:
        first = error.errors()[0]
        raise HttpError(status, f"{first['loc'][0]}: {first['msg']}.") from None
    except GistmillError as error:
        raise HttpError(status, str(error)) from None


def _is_unknown_length(name: str, value: Any) -> bool:
    """Other unknown fields are ignored, but an ignored length would give a wrong summary."""
    could_be_length = value is not None and not isinstance(value, list)
    return could_be_length and name not in LENGTH_FIELDS and _sounds_like_length(name[:40])


@lru_cache(maxsize=1024)
def _sounds_like_length(name: str) -> bool:
    """As `max_words`, `maxTokens`, `length` and `sentances` do."""
    words = {word.lower().removesuffix("s") for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", name)}
    return bool(words & _LENGTH_WORDS or get_close_matches(name.lower(), LENGTH_FIELDS, cutoff=0.8))
