"""Measures sentence boundaries against Universal Dependencies treebanks.

    python benchmarks/sentences.py FOLDER [--split dev] [--errors]

FOLDER holds UD_Vietnamese-VTB, UD_English-GUM and UD_Chinese-GSDSimp, or some of them.
docs/sentences.md explains the columns.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from gistmill.text.languages import get_language
from gistmill.text.sentences import sentence_spans

TREEBANKS = {"UD_Vietnamese-VTB": "vi", "UD_English-GUM": "en", "UD_Chinese-GSDSimp": "zh"}
PARAGRAPH = 10  # sentences, for a treebank that marks no paragraphs

# These are independent of the splitter's own patterns.
TEXT = re.compile(r"^# text = ?(.*\S)", re.MULTILINE)
NEW_PARAGRAPH = re.compile(r"^# newpar$", re.MULTILINE)
HAS_STOP = re.compile(r"[.!?…。！？][\s\"'”’»」』)）\]]*(?:\[[\d\s,–-]+\]\s*)*$")
QUOTE_MARK = re.compile('["“”]')


class Boundary(NamedTuple):
    outcome: str  # found, missed or extra
    unmarked: bool  # the treebank ends a sentence here with no stop
    context: str


def paragraphs(path: Path, *, half_quotes: bool) -> list[list[str]]:
    """The treebank's sentences, a paragraph at a time.

    One that marks no paragraphs is a sample of sentences, so half a quotation has no other half.
    """
    conllu = path.read_text(encoding="utf-8")
    conllu = conllu.replace("LBKT", "(").replace("RBKT", ")")  # as VTB spells brackets
    if NEW_PARAGRAPH.search(conllu):
        return [*filter(None, map(TEXT.findall, NEW_PARAGRAPH.split(conllu)))]
    kept = [s for s in TEXT.findall(conllu) if half_quotes or len(QUOTE_MARK.findall(s)) % 2 == 0]
    return [kept[start : start + PARAGRAPH] for start in range(0, len(kept), PARAGRAPH)]


def boundaries(paragraphs: Iterable[list[str]], code: str) -> Iterator[Boundary]:
    """Each place inside a paragraph where the treebank or the splitter starts a sentence."""
    language = get_language(code)
    space = " " if language.spaced else ""
    for sentences in paragraphs:
        text = space.join(sentences)
        starts = accumulate(len(sentence + space) for sentence in sentences[:-1])
        before = dict(zip(starts, sentences, strict=False))
        found = {start for start, _ in [*sentence_spans(text, language)][1:]}
        for at in sorted({*before, *found}):
            yield Boundary(
                outcome="extra" if at not in before else "found" if at in found else "missed",
                unmarked=at in before and not HAS_STOP.search(before[at]),
                context=f"{text[max(at - 60, 0) : at]}‖{text[at : at + 60]}",
            )


def figures(counted: Iterable[Boundary]) -> str:
    """Precision and recall, with the number of the treebank's boundaries."""
    counts = Counter(boundary.outcome for boundary in counted)
    found, extra, missed = counts["found"], counts["extra"], counts["missed"]
    precision, recall = 100 * found / (found + extra), 100 * found / (found + missed)
    return f"{precision:.1f} / {recall:.1f} ({found + missed:,})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--split", choices=("train", "dev", "test"), default="test")
    parser.add_argument("--errors", action="store_true", help="list the last column's errors")
    options = parser.parse_args()
    paths = [
        (path, name, code)
        for name, code in TREEBANKS.items()
        for path in (options.folder / name).glob(f"*-{options.split}.conllu")
    ]
    if not paths:
        parser.error(f"{options.folder} has no {options.split} file of {', '.join(TREEBANKS)}")
    print("| Treebank | Raw | Marked |")
    print("| --- | --- | --- |")
    for path, name, code in paths:
        raw = boundaries(paragraphs(path, half_quotes=True), code)
        whole = boundaries(paragraphs(path, half_quotes=False), code)
        marked = [boundary for boundary in whole if not boundary.unmarked]
        print(f"| {name} | {' | '.join(map(figures, (raw, marked)))} |")
        for boundary in marked if options.errors else ():
            if boundary.outcome != "found":
                print(f"    {boundary.outcome}: {boundary.context}")


if __name__ == "__main__":
    main()
