"""The schema of params.yaml. The comments in that file say what each setting means."""

import re
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, ValidationError, field_validator, model_validator
from ruamel.yaml import YAML, YAMLError

from gistmill.corpus import ReadOptions
from gistmill.corpus.columns import COLUMN_OPTIONS
from gistmill.corpus.dates import DateOrder
from gistmill.errors import GistmillError, unknown
from gistmill.length import Length
from gistmill.rouge.measure import METRICS, Measure, Metric
from gistmill_registry.judging.rules import Rules

FORMAT = 2  # format 1 has no stories or dates in its datasets, and no `text` or `chars` here
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")  # of a model, and of its dataset

SplitRule = Literal["hash", "date"]
Share = Annotated[float, Field(ge=0, le=1)]


class Section(BaseModel):
    """Refuses unknown keys, and takes null for the default."""

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        for key in values:
            if key not in cls.model_fields:
                raise ValueError(unknown("setting", str(key), cls.model_fields))
        return {key: value for key, value in values.items() if value is not None}


class Split(Section):
    validation: Annotated[float, Field(gt=0, lt=0.5)] = 0.15
    test: Annotated[float, Field(gt=0, lt=0.5)] = 0.15


class Checks(Section):
    max_set_aside: Share = 0.1
    max_misfits: Share = 0.3
    min_overlap: Share = 0.2


class Text(Section):
    drop: tuple[str, ...] = ()

    @field_validator("drop", mode="before")
    @classmethod
    def _one_or_several(cls, patterns: Any) -> Any:
        return [patterns] if isinstance(patterns, str) else patterns

    @field_validator("drop")
    @classmethod
    def _valid_patterns(cls, patterns: tuple[str, ...]) -> tuple[str, ...]:
        for pattern in patterns:
            try:
                re.compile(pattern)
            except re.error as error:
                raise ValueError(f"{pattern!r} is no regular expression ({error}).") from error
        return patterns


class Tuning(Section):
    methods: Annotated[list[str], Field(min_length=1)] = ["gist", "lexrank", "fuzzy"]
    trials: Annotated[int, Field(ge=1)] = 60
    max_records: Annotated[int, Field(ge=1)] = 2000
    storage: str | None = None


class Rouge(Section):
    objective: Annotated[tuple[Metric, ...], Field(min_length=1)] = METRICS
    tokenizer: Literal["unicode", "stock"] = "unicode"
    stem: bool = False

    @property
    def measure(self) -> Measure:
        return Measure(self.tokenizer, self.stem, self.objective)


class Gate(Section):
    margin: Annotated[float, Field(allow_inf_nan=False)] = Rules.margin
    confidence: Annotated[float, Field(ge=0.5, lt=1)] = Rules.confidence
    min_texts: Annotated[int, Field(ge=1)] = Rules.min_texts
    max_milliseconds: Annotated[float, Field(gt=0)] | None = Rules.max_milliseconds
    approval: bool = False


class Drift(Section):
    languages: Share = 0.25
    length: Annotated[float, Field(ge=1)] = 2.0
    unseen: Share = 0.05
    retrain: bool = False


class Dataset(Section):
    """What is remembered for a name: its corpus, how to read and split that, and any length."""

    corpus: str  # absolute, or relative to the workspace
    text_column: str | None = None
    summary_column: str | None = None
    id_column: str | None = None
    title_column: str | None = None
    topic_column: str | None = None
    date_column: str | None = None
    date_order: DateOrder | None = None
    split: SplitRule | None = None  # by hash if None
    encoding: str | None = None
    language: str | None = None
    sentences: int | None = None
    words: int | None = None
    chars: int | None = None
    ratio: float | None = None

    @property
    def columns(self) -> dict[str, str]:
        """The column names that were given, such as {"text_column": "story"}."""
        named = {option: getattr(self, option) for option in COLUMN_OPTIONS.values()}
        return {option: column for option, column in named.items() if column}

    @property
    def read_options(self) -> ReadOptions:
        return ReadOptions(**{f.name: getattr(self, f.name) for f in fields(ReadOptions)})

    @property
    def length(self) -> Length | None:
        return Length.of(self.sentences, self.words, self.ratio, self.chars)


class Settings(Section):
    gistmill_format: int = FORMAT
    seed: Annotated[int, Field(ge=0, lt=2**31)] = Rules.seed
    split: Split = Split()
    checks: Checks = Checks()
    text: Text = Text()
    tuning: Tuning = Tuning()
    methods: dict[str, dict[str, Any]] = {}
    rouge: Rouge = Rouge()
    gate: Gate = Gate()
    drift: Drift = Drift()
    webhook: str | None = None
    datasets: dict[str, Dataset] = {}

    @field_validator("datasets")
    @classmethod
    def _valid_names(cls, datasets: dict[str, Dataset]) -> dict[str, Dataset]:
        if bad := [name for name in datasets if not NAME.fullmatch(name)]:
            raise ValueError(f"{bad[0]!r} must be made of letters, digits, - and _.")
        return datasets

    def gate_rules(self, name: str) -> Rules:
        """The rules for one model, whose name may remember a length."""
        length = self.datasets[name].length if name in self.datasets else None
        limits = self.gate.model_dump(exclude={"approval"})
        measure, drop = self.rouge.measure, self.text.drop
        return Rules(**limits, seed=self.seed, measure=measure, length=length, drop=drop)

    @classmethod
    def load(cls, path: Path) -> Self:
        values = read_yaml(path, YAML(typ="safe")) or {}
        found = values.get("gistmill_format") if isinstance(values, dict) else None
        if isinstance(found, int) and found > FORMAT:
            raise GistmillError(
                f"The workspace {path.parent} has format {found}, and this release reads up to "
                f"{FORMAT}. Upgrade gistmill."
            )
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            first = error.errors()[0]
            where = f", {'.'.join(map(str, first['loc']))}" if first["loc"] else ""
            cause = first["msg"].removeprefix("Value error, ")
            raise GistmillError(f"{path}{where}: {cause}") from error


def read_yaml(path: Path, yaml: YAML) -> Any:
    try:
        return yaml.load(path.read_text("utf-8-sig"))
    except UnicodeError as error:
        raise GistmillError(f"{path} isn't UTF-8. Save it as UTF-8.") from error
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f", line {mark.line + 1}" if mark else ""
        cause = getattr(error, "problem", None) or error
        raise GistmillError(f"{path}{where}: this isn't valid YAML ({cause}).") from error
