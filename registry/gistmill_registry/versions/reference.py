"""How a user names a version: `NAME` (its champion), `NAME@ALIAS` or `NAME/VERSION`."""

import re
from dataclasses import dataclass
from typing import Self

CHAMPION = "champion"  # the alias of the version in service
CHALLENGER = "challenger"  # the alias of the last retrain's best model


@dataclass(frozen=True)
class ModelReference:
    name: str
    target: int | str = CHAMPION  # a version's number, or an alias

    @classmethod
    def parse(cls, text: str) -> Self:
        if numbered := re.fullmatch(r"(.+)/v?(\d{1,9})", text):
            return cls(numbered[1], int(numbered[2]))
        name, _, alias = text.partition("@")
        return cls(name, alias or CHAMPION)
