"""Stores a workspace and models in this release's formats, for later releases to open.

    PYTHONPATH=tests python tests/stored/make.py

Run it once for each new format, and never replace an archive that a release has made.
"""

import json
import shutil
import tarfile
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import gistmill
from gistmill.corpus import read_records
from gistmill.methods.base import Training
from gistmill.saving import save
from gistmill.source import Source
from gistmill_flows import champions, feedback, forget, retrain
from gistmill_flows.workspace.bundled import SAMPLE
from gistmill_flows.workspace.settings import FORMAT
from stories import comma_story


def anonymous(member):
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


ARCHIVE = Path(__file__).resolve().with_name(f"format-{FORMAT}.tar.xz")

# MLflow would record this machine's name and the current folder.
with (
    TemporaryDirectory(prefix="gistmill-") as scratch,
    chdir(scratch),
    patch("socket.gethostname", lambda: "host"),
):
    root = Path(scratch)
    workspace, records = root / "workspace", read_records(SAMPLE / "train.jsonl")
    corrected, forgotten = records[-2:]
    for method in ("lead", "fuzzy"):
        retrain(methods=[method], trials=1, promote=False, workspace=workspace)
    for version in (1, 2):
        champions.promote("sample", version, force=True, reason="stored", workspace=workspace)
    champions.rollback("sample", workspace=workspace)
    fixes = root / "fixes.jsonl"
    fixes.write_text(json.dumps({"id": corrected.id, "summary": "An editor wrote this."}))
    feedback("sample", fixes, workspace=workspace)
    forget("sample", [forgotten.id], yes=True, workspace=workspace)
    for rebuilt in ("prefect", "dvc", "locks", "reports", "data"):
        shutil.rmtree(workspace / ".gistmill" / rebuilt)

    train = [Source(record) for record in records]
    texts = [record.documents[0] for record in read_records(SAMPLE / "test.jsonl")[:3]]
    expected = {}
    for method in ("fuzzy", "gist", "rbm"):
        model = gistmill.Summarizer.untrained(method)
        model.method.fit(Training(train[:18], train[18:24]))
        save(model, root / method)
        expected[method] = {text: model.summarize(text) for text in texts}

    # On the sample, deepgist would keep no tagger.
    stories = [*map(comma_story, range(143))]
    small = {"hidden": 16, "blocks": 1, "epochs": 4, "batch": 8, "accumulate": 1}
    model = gistmill.Summarizer.untrained("deepgist", small | {"learning_rate": 1e-2})
    model.method.fit(Training(stories[:120], stories[120:140]))
    assert model.method.corrector
    save(model, root / "deepgist")
    texts = [story.record.documents[0] for story in stories[140:]]
    expected["deepgist"] = {text: model.summarize(text) for text in texts}
    (root / "expected.json").write_text(json.dumps(expected))

    with tarfile.open(ARCHIVE, "x:xz") as archive:
        archive.add(root, ".", filter=anonymous)
