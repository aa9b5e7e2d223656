"""Stores a workspace and models in this release's formats, for later releases to open.

Run it once for each new format, and never replace an archive that a release has made.
"""

import json
import shutil
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import gistmill
from gistmill.corpus import read_records
from gistmill.methods.base import Training
from gistmill.saving import save
from gistmill.source import Source
from gistmill_flows import champions, retrain
from gistmill_flows.workspace.bundled import SAMPLE
from gistmill_flows.workspace.settings import FORMAT


def anonymous(member):
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


with TemporaryDirectory(prefix="gistmill-") as scratch, patch("socket.gethostname", lambda: "host"):
    root = Path(scratch)
    workspace = root / "workspace"
    for method in ("lead", "fuzzy"):
        retrain(methods=[method], trials=1, promote=False, workspace=workspace)
    for version in (1, 2):
        champions.promote("sample", version, force=True, reason="stored", workspace=workspace)
    champions.rollback("sample", workspace=workspace)
    for rebuilt in ("prefect", "dvc", "locks", "reports", "data"):
        shutil.rmtree(workspace / ".gistmill" / rebuilt)

    train = [Source(record) for record in read_records(SAMPLE / "train.jsonl")]
    texts = [record.documents[0] for record in read_records(SAMPLE / "test.jsonl")[:3]]
    expected = {}
    for method in ("fuzzy", "gist", "rbm"):
        model = gistmill.Summarizer.untrained(method)
        model.method.fit(Training(train[:18], train[18:24]))
        save(model, root / method)
        expected[method] = {text: model.summarize(text) for text in texts}
    (root / "expected.json").write_text(json.dumps(expected))

    with tarfile.open(Path(__file__).with_name(f"format-{FORMAT}.tar.xz"), "x:xz") as archive:
        archive.add(root, ".", filter=anonymous)
