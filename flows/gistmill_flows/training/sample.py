"""The bundled sample, which `retrain` uses when it has no corpus."""

import shutil

from gistmill.corpus.folders import corpus_files
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.bundled import SAMPLE

SAMPLE_NAME = "sample"
SAMPLE_CORPUS = ".gistmill/sample"  # its copy in a workspace


def copy_sample(workspace: Workspace) -> None:
    with workspace.creation_lock():
        for file in corpus_files(SAMPLE):
            copy = workspace.root / SAMPLE_CORPUS / file.name
            if not copy.exists() or copy.read_bytes() != file.read_bytes():
                copy.parent.mkdir(exist_ok=True)
                shutil.copyfile(file, copy)
