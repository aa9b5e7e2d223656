"""The column names that a model was trained with. An export keeps them, for serving."""

import json
from pathlib import Path

from gistmill_flows.workspace.settings import Settings

_FILE = "columns.json"


def remembered_columns(settings: Settings, name: str | None) -> dict[str, str]:
    """Those that were given to `retrain`, such as {"text_column": "story"}."""
    return settings.datasets[name].columns if name in settings.datasets else {}


def write_columns(folder: Path, columns: dict[str, str]) -> None:
    if columns:
        folder.mkdir(exist_ok=True)
        (folder / _FILE).write_text(json.dumps(columns))


def read_columns(folder: Path) -> dict[str, str]:
    return json.loads((folder / _FILE).read_bytes()) if (folder / _FILE).exists() else {}
