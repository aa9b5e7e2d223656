"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

WorkspacePath = Annotated[
    Path | None,
    Option("--workspace", help="The workspace. By default GISTMILL_WORKSPACE, or this folder."),
]
Json = Annotated[bool, Option("--json", help="Print only JSON.")]

Name = Annotated[str, Argument(help="The model's name.")]
Model = Annotated[str | None, Option(help="NAME, NAME@ALIAS, NAME/VERSION or an exported folder.")]
Method = Annotated[str | None, Option(help="An untrained method, instead of a model.")]
Query = Annotated[str | None, Option(help="A question or subject to focus on.")]

Sentences = Annotated[int | None, Option(help="Exactly this many sentences.")]
Words = Annotated[int | None, Option(help="At most this many words (Chinese: characters).")]
Chars = Annotated[int | None, Option(help="At most this many characters, spaces included.")]
Ratio = Annotated[float | None, Option(help="At most this share of the words, such as 0.2.")]

Language = Annotated[
    str | None, Option(help="An ISO 639-1 code, such as en. Detected if not given.")
]
Encoding = Annotated[str | None, Option(help="The input's encoding, if it isn't UTF-8.")]
TextColumn = Annotated[str | None, Option(help="The column with the text.")]
SummaryColumn = Annotated[str | None, Option(help="The column with the human summary.")]
IdColumn = Annotated[str | None, Option(help="The column with the id.")]
TitleColumn = Annotated[str | None, Option(help="The column with the headline.")]
TopicColumn = Annotated[str | None, Option(help="The column with the category.")]
DateColumn = Annotated[str | None, Option(help="The column with the date of publication.")]
DateOrder = Annotated[str | None, Option(help="dmy, mdy or ymd, for dates such as 03/04/2024.")]
