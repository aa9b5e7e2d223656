"""A changed copy of a text, which knows where its offsets lie in the original."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable

Edit = tuple[int, int, str]  # a start and an end in the original, and what replaces them


class EditedText:
    """The original after some edits, which are in order and don't overlap."""

    def __init__(self, original: str, edits: Iterable[Edit] = ()) -> None:
        # Each edit's span in the copy and in the original.
        self._starts, self._ends = array("q"), array("q")
        self._original_starts, self._original_ends = array("q"), array("q")
        parts, done, length = [], 0, 0  # `done` is in the original, and `length` of the copy
        for start, end, replacement in edits:
            parts += [original[done:start], replacement]
            copy_start = length + start - done
            length, done = copy_start + len(replacement), end
            self._starts.append(copy_start)
            self._ends.append(length)
            self._original_starts.append(start)
            self._original_ends.append(end)
        self.text = "".join([*parts, original[done:]]) if parts else original
        self.has_edits = bool(parts)

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """The shortest span of the original that gave `text[start:end]`."""
        if not self._starts:
            return start, end
        if edits_before := bisect_right(self._starts, start):
            last = edits_before - 1
            if start == self._starts[last] < self._ends[last]:
                start = self._original_starts[last]
            else:
                start = self._after_edit(last, start)
        if edits_before := bisect_left(self._starts, end):
            end = self._after_edit(edits_before - 1, end)
        return start, end

    def _after_edit(self, edit: int, offset: int) -> int:
        """The original's offset, for one in the copy that is inside this edit or after it."""
        return self._original_ends[edit] + max(offset - self._ends[edit], 0)

    def edited_offset(self, offset: int) -> int:
        """Where a span that starts at this offset of the original starts in the copy."""
        if edits_before := bisect_right(self._original_ends, offset):
            return self._ends[edits_before - 1] + offset - self._original_ends[edits_before - 1]
        return offset
