"""The files that ship with gistmill: those that a new workspace starts with, and a sample."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]

SAMPLE = _PACKAGE / "sample"  # a small corpus
# The folder with dvc.yaml and params.yaml: inside a wheel, or at the root of a checkout.
TEMPLATE = _PACKAGE / "template" if (_PACKAGE / "template").is_dir() else _PACKAGE.parents[1]

_DVC_CONFIG = "[core]\n    no_scm = true\n    analytics = false\n    check_update = false\n"
_DVC_IGNORE = """\
# DVC searches every other folder for pipelines.
/.gistmill/artifacts/
/.gistmill/checkpoints/
/.gistmill/dvc/
/.gistmill/prefect/
.venv/
venv/
node_modules/
"""


def initial_files() -> dict[str, str]:
    """The text of each file, by its path. dvc.yaml is first, since it marks the folder as ours."""
    return {
        "dvc.yaml": (TEMPLATE / "dvc.yaml").read_text("utf-8"),
        "params.yaml": (TEMPLATE / "params.yaml").read_text("utf-8"),
        ".dvc/config": _DVC_CONFIG,
        ".dvc/.gitignore": "/cache\n/config.local\n/tmp\n",
        ".dvcignore": _DVC_IGNORE,
        ".gistmill/.gitignore": "*\n",
    }
