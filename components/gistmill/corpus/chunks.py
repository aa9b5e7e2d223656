"""Groups a stream of entries into chunks that are worth sending to another process."""

from collections.abc import Iterable, Iterator

from gistmill.corpus.reader import Entry

# A chunk ends at whichever comes first.
_CHUNK_RECORDS = 128
_CHUNK_CHARACTERS = 2_000_000


def chunks(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    chunk, size = [], 0
    for entry in entries:
        chunk.append(entry)
        size += sum(map(len, entry.record.documents)) if entry.record else 0
        if len(chunk) == _CHUNK_RECORDS or size >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
