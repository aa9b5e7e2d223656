"""The small install, made by the Dockerfile's own commands in a new environment."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gistmill import Summarizer
from gistmill.methods import BUILT_IN, get_method
from gistmill.methods.base import Training
from gistmill.saving import save
from served import TEXT, served
from stories import sources

ROOT = Path(__file__).parents[2]
# Runs each exported model on each language, and on a text long enough to need scipy.
PROGRAM = """
import gistmill, pathlib
long = " ".join(f"Ferry {n} left pier {n % 7} with {n % 13} crates." for n in range(600))
for folder in pathlib.Path("models").iterdir():
    for text in (long, "Phà đã chạy lại.", "渡轮将于周一恢复运行。", "Le port a fermé."):
        assert gistmill.load(folder).summarize(text)
"""


def install(folder):
    """Builds from a copy of what .dockerignore lets through, which is then deleted."""
    (source := folder / "source").mkdir()
    for name in re.findall(r"(?m)^!(.*)", (ROOT / ".dockerignore").read_text()):
        (shutil.copytree if name.endswith("/") else shutil.copy)(ROOT / name, source / name)
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    stage = (ROOT / "Dockerfile").read_text().partition("AS serve-install")[2].partition("FROM")[0]
    for arguments in re.findall(r"RUN pip (.*)", stage):
        command = [folder / "venv" / "bin" / "pip", *shlex.split(arguments), "--quiet"]
        subprocess.run(command, cwd=source, check=True)
    shutil.rmtree(source)
    return folder / "venv"


@pytest.mark.skipif(not os.environ.get("GISTMILL_TEST_SERVICES"), reason="it downloads packages")
@pytest.mark.slow
def test_it_is_small_and_runs_exported_models(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    venv = install(tmp_path)
    files = [path for path in venv.rglob("*") if path.is_file() and not path.is_symlink()]
    assert sum(file.stat().st_size for file in files) < 350e6
    installed = {path.name for path in venv.glob("lib/*/site-packages/*")}
    assert "numpy" in installed and not installed & {
        "dvc",
        "great_expectations",
        "mlflow",
        "prefect",
    }

    for name in BUILT_IN.keys() - {"rbm"}:
        if not get_method(name).neural:
            (model := Summarizer.untrained(name)).method.fit(Training(sources(16)))
            save(model, tmp_path / "models" / name)
    subprocess.run([venv / "bin" / "python", "-c", PROGRAM], cwd=tmp_path, check=True)

    def gistmill(*arguments):
        command = [venv / "bin" / "gistmill", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    (tmp_path / "article.txt").write_text(TEXT)
    summary = gistmill("summarize", "article.txt", "--model", "models/gist").stdout.strip()
    assert "<mark" in gistmill("summarize", "article.txt", "--html").stdout
    with served("models/gist", command=[venv / "bin" / "gistmill"], cwd=tmp_path) as server:
        assert server.post("/summarize", json={"text": TEXT}).json()["summary"] == summary
    assert "the small install leaves out" in gistmill("retrain").stderr
