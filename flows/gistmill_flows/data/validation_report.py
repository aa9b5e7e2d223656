"""What the `validate` stage found, as kept in validation.json."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from gistmill.errors import counted
from gistmill_flows.workspace.files import write_text


@dataclass(frozen=True)
class CheckResult:
    name: str
    expectation: str  # its type in Great Expectations
    passed: bool
    failure: str | None  # the message, if it failed
    rows: list[str]  # each row that it flagged; a check may allow some


@dataclass(frozen=True)
class ValidationReport:
    passed: bool
    records: int  # that were read
    without_reference: int
    corrected: int  # whose text comes again later, with another summary
    problems: dict[str, int]  # how many records were set aside for each reason
    set_aside: list[str]  # each of those records, with its reason
    stories: int  # that the records which were kept belong to
    copies: list[str]  # each record that was left out since another stands for its story
    checks: list[CheckResult]
    left_out_rows: list[int]  # the entries that `prepare` skips, counted from 0
    outranked: int = 0  # summaries that gave way to a label, and labels that gave way
    held_out: int = 0  # corrections that go unused, since their stories are not in `train`

    def save(self, path: Path) -> None:
        write_text(path, json.dumps(asdict(self), indent=1, ensure_ascii=False))

    @classmethod
    def load(cls, path: Path) -> Self:
        values = json.loads(path.read_bytes())
        return cls(**values | {"checks": [CheckResult(**check) for check in values["checks"]]})

    def describe(self) -> list[str]:
        """Lines that tell the user what was left out."""
        lines = []
        if self.without_reference:
            lines.append(f"Left out {self.without_reference} with no reference")
        if self.corrected:
            lines.append(f"Took the later summary for {counted(self.corrected, 'text')} with two")
        if self.outranked:
            outranked = counted(self.outranked, "summary", "summaries")
            lines.append(f"Left out {outranked} whose text has a better one")
        if self.held_out:
            cause = "since a story keeps its reference in validation or test"
            lines.append(f"Left out {counted(self.held_out, 'correction')}, {cause}")
        if self.copies:
            copies = counted(len(self.copies), "copy", "copies")
            stories = counted(self.stories, "story", "stories")
            lines.append(f"Left out {copies}, and kept {stories}. The report lists the copies.")
        if self.set_aside:
            reasons = ", ".join(f"{problem}: {count}" for problem, count in self.problems.items())
            lines.append(f"Set aside {len(self.set_aside)} ({reasons}). The report lists them.")
        return lines
