"""The columns that a served model takes and gives in MLflow's protocol. It needs no MLflow."""

from typing import Any

from gistmill.corpus.tables import cell_text
from gistmill.errors import GistmillError
from gistmill.summarizer import Summarizer
from gistmill.summary import ROW_COLUMNS

INPUTS = ("text", "id", "language", "title", "topic", "query", "documents")
# Clients may read columns by position, so those of the first release keep their places.
_FIRST_OUTPUTS = ("id", "summary", "sentences", "language", "truncated", "error")
OUTPUTS = tuple(dict.fromkeys((*_FIRST_OUTPUTS, *ROW_COLUMNS)))

NO_TEXT_COLUMN = 'The input needs a "text" or "documents" column: [{"text": "…"}].'
# Beside a version's MLmodel, with its name and number. MLflow tells a loader neither.
VERSION_FILE = "version.json"


def origin(summarizer: Summarizer) -> dict[str, Any]:
    """The `model` and `version` that every served row has, even one with an error."""
    return {"model": summarizer.name or summarizer.method_name, "version": summarizer.version}


def filled_cells(cells: dict[str, Any]) -> dict[str, Any]:
    """The cells that hold something, as strings and lists. A row with no text gets an empty one."""
    texts = {name: cell_text(value) for name, value in cells.items()}
    row = {name: value for name, value in texts.items() if isinstance(value, str | list) and value}
    return row if "documents" in row else {"text": ""} | row


def check_id(given: Any) -> None:
    """Refuses an id that lost digits as a float, which pandas makes it if another row has none."""
    if isinstance(given, float) and abs(given) > 2**53:
        raise GistmillError("The id has too many digits for a number. Send it as a string.")
