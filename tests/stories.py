"""Small invented corpora in which the key sentence has a known place."""

import json
import random
from dataclasses import replace

from gistmill.record import Record
from gistmill.source import Source

_SYLLABLES = [c + v for c in "bdfgklmnprstvz" for v in "aeiou"]


def story(number, key_at=0):
    """Six sentences of made-up words. The reference repeats the one at `key_at`, the longest."""
    rng = random.Random(number)

    def words(count):
        return " ".join("".join(rng.choices(_SYLLABLES, k=3)) for _ in range(count))

    sentences = [f"{words(7).capitalize()}." for _ in range(5)]
    key = f"Officials announced {words(9)}."
    sentences.insert(key_at, key)
    return Record((" ".join(sentences),), f"story-{number}", (key,), "en")


def stories(count, key_at=0, start=0):
    return [story(number, key_at) for number in range(start, start + count)]


def wire_copy(record, number=1):
    """A near copy, with a line added and an id of its own."""
    text = f"{record.documents[0]} Filed by desk {number}."
    return replace(record, id=f"{record.id}/{number}", documents=(text,))


def sources(count, key_at=0, start=0):
    return [Source(record) for record in stories(count, key_at, start)]


def write_jsonl(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    rows = [r.to_json() if isinstance(r, Record) else r for r in records]
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), "utf-8")
    return path


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def comma_story(number, key="{}, {}", other="{} {},"):
    """Six sentences with a name, a word and a comma. The reference has the comma after the name.

    `gist` counts a sentence's names and commas, but doesn't see where they stand.
    """
    words = story(number).documents[0].lower().replace(".", "").split()[2:]
    sentences = []
    for start, middle in zip(range(0, 42, 7), [key, *[other] * 5], strict=True):
        first, name, word, *rest = words[start : start + 7]
        sentences.append(f"{first.title()} {middle.format(name.title(), word)} {' '.join(rest)}.")
    text = " ".join(random.Random(number).sample(sentences, len(sentences)))
    return Source(Record((text,), str(number), (sentences[0],), "en"))
