"""Work is redone when the code or a library that decides it changes, and only then."""

import shutil
from importlib import metadata
from pathlib import Path

import pytest

from gistmill.tuning.study import Plan
from gistmill_flows import retrain
from gistmill_flows.data.versions import DatasetVersion
from gistmill_flows.training.study import StudySpec
from gistmill_flows.workspace import Workspace, code_version

ROOT = Path(__file__).parents[2]
EVERYTHING = {"data", "lead", "rbm"}
MODELS = {"lead", "rbm"}


@pytest.fixture
def redone(tmp_path):
    """Says which of the data and two methods a retrain would redo, as against the test's start."""

    def keys():
        dataset = DatasetVersion(Workspace(tmp_path), "news", "0" * 12)
        studies = {m: StudySpec(Plan(m), 0, 10).study_name(dataset) for m in MODELS}
        return {"data": code_version.data_code_version(), **studies}

    before = keys()
    return lambda: {what for what, key in keys().items() if key != before[what]}


@pytest.fixture
def edit(tmp_path, monkeypatch):
    """Changes a copy of one source file, and has the hashes read that copy instead."""

    def edit(name, old, new):
        [original] = ROOT.glob(f"*/{name}")
        copy = Path(shutil.copy(original, tmp_path))
        text = copy.read_text("utf-8")
        assert old in text
        copy.write_text(text.replace(old, new, 1), "utf-8")
        files = code_version._files
        monkeypatch.setattr(
            code_version,
            "_files",
            lambda paths: [copy if f == original else f for f in files(paths)],
        )

    return edit


def release(monkeypatch, library, change=lambda version: f"{version}.1"):
    version = metadata.version
    monkeypatch.setattr(
        metadata,
        "version",
        lambda name: change(version(name)) if name == library else version(name),
    )


NEW_LINE_OF_CODE = "\nfrom ", "\nCHANGED = 1\nfrom "


@pytest.mark.parametrize(
    ("file", "change", "expected"),
    [
        ("gistmill_flows/cli/training.py", ('help="', 'help="New. '), set()),
        ("gistmill_flows/cli/output.py", NEW_LINE_OF_CODE, set()),
        ("gistmill_flows/reports/pages.py", NEW_LINE_OF_CODE, set()),
        ("gistmill_flows/training/arguments.py", ("    Args:", "    More.\n\n    Args:"), set()),
        ("gistmill/record.py", ('"""', '"""New. '), set()),
        ("gistmill/record.py", ("\nfrom ", "\n\n# A comment.\nfrom "), set()),
        ("gistmill/record.py", ('id: str = ""', 'id: str = "#"'), EVERYTHING),
        ("gistmill_flows/data/screening.py", NEW_LINE_OF_CODE, EVERYTHING),
        ("gistmill_flows/workspace/settings.py", ("= 0.15", "= 0.2"), EVERYTHING),
        ("gistmill_flows/training/tuning.py", NEW_LINE_OF_CODE, MODELS),
        ("gistmill_registry/judging/gate.py", NEW_LINE_OF_CODE, MODELS),
    ],
)
def test_only_code_that_decides_a_result_redoes_it(redone, edit, file, change, expected):
    edit(file, *change)
    assert redone() == expected


@pytest.mark.parametrize(
    ("library", "expected"),
    [
        ("sentencex", EVERYTHING),
        ("pystemmer", EVERYTHING),
        ("pycld2", EVERYTHING),
        ("pypdfium2", {"data"}),
        ("rouge-score", MODELS),
        ("optuna", MODELS),
        ("transformers", {"rbm"}),
        ("typer", set()),
    ],
)
def test_only_a_library_that_decides_a_result_redoes_it(redone, monkeypatch, library, expected):
    release(monkeypatch, library)
    assert redone() == expected


def test_a_gpu_workers_build_of_torch_counts_as_the_same_release(redone, monkeypatch):
    release(monkeypatch, "torch", lambda version: f"{version.partition('+')[0]}+cu999")
    assert redone() == set()


def test_a_new_sentence_splitter_reads_the_corpus_again_and_retrains(workspace, monkeypatch):
    entries = workspace / ".gistmill" / "data" / "sample" / "entries.jsonl"
    options, written = {"methods": ["fuzzy"], "trials": 3, "workspace": workspace}, entries.stat()
    assert retrain(**options)["skipped"]
    assert entries.stat().st_mtime_ns == written.st_mtime_ns
    release(monkeypatch, "sentencex")
    result = retrain(**options)
    assert (result["skipped"], result["version"]) == (False, 2)
    assert entries.stat().st_mtime_ns != written.st_mtime_ns
