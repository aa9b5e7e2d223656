"""A split's records, left on disk: a large corpus would take most of a retrain's memory."""

import json
import os
import weakref
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import overload

from gistmill.record import Record


class RecordFile(Sequence[Record]):
    """Reads a record from its line whenever it is asked for.

    The file stays open, so it may be replaced or deleted meanwhile.
    """

    def __init__(self, path: Path) -> None:
        self._descriptor = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, self._descriptor)
        with open(self._descriptor, "rb", closefd=False) as file:
            self._offsets = [0, *accumulate(map(len, file))]  # of each line, and of the end

    def __len__(self) -> int:
        return len(self._offsets) - 1

    @overload
    def __getitem__(self, index: int) -> Record: ...
    @overload
    def __getitem__(self, index: slice) -> list[Record]: ...
    def __getitem__(self, index: int | slice) -> Record | list[Record]:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        index = range(len(self))[index]
        start, end = self._offsets[index : index + 2]
        return Record.from_json(json.loads(os.pread(self._descriptor, end - start, start)))
