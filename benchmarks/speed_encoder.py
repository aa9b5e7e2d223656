"""The rows of the speed table that run an encoder on the CPU, in processor time on one thread."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from speed_timing import Row, records, side_by_side
from threadpoolctl import threadpool_limits

from gistmill import Summarizer
from gistmill.methods.kmeans import ENCODERS
from gistmill.source import Source

PEER = ("bert-extractive-summarizer==0.10.1", "transformers<5")


def encoder_folder(scratch: Path) -> Path:
    """Also gives the encoder one thread and an empty cache."""
    import torch

    from gistmill.neural.hub import locate

    os.environ["GISTMILL_CACHE"] = str(scratch / f"cache-{time.monotonic_ns()}")
    torch.set_num_threads(1)
    return locate(ENCODERS[0]).folder


def embedding(corpora: Path, scratch: Path) -> Iterator[Row]:
    from sentence_transformers import SentenceTransformer

    from gistmill.neural.encoder import Encoder
    from gistmill.neural.hub import locate

    peer = SentenceTransformer(str(encoder_folder(scratch)), device="cpu")
    encoder = Encoder(locate(ENCODERS[0]))
    texts = [s.text for r in records(corpora, "vietnews")[:60] for s in Source(r).sentences]
    mine, its = [], []
    ours, theirs = side_by_side(
        lambda part: mine.extend(encoder.embed(part, (-1,), 256)[:, 0, 0].astype(float)),
        lambda part: its.extend(peer.encode(part)),
        [texts[:8], texts[8:264], texts[264:520]],
    )
    least = min(
        a @ b / np.linalg.norm(a) / np.linalg.norm(b) for a, b in zip(mine, its, strict=True)
    )
    work = f"Embedding a sentence (least cosine {least:.4f})"
    yield work, ours / 256, "sentence-transformers' defaults", theirs / 256, "ms"


def kmeans(corpora: Path, scratch: Path) -> Iterator[Row]:
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--target", scratch / "peer"]
    subprocess.run([*pip, *PEER], check=True, capture_output=True)
    script = Path(__file__).with_name("kmeans_peer.py")
    env = os.environ | {"PYTHONPATH": str(scratch / "peer"), "OMP_NUM_THREADS": "1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "env": env}
    for name, language in (("vietnews", "vi"), ("cnn", "en")):
        command = [sys.executable, script, encoder_folder(scratch), language]
        model, turns = Summarizer.untrained("kmeans"), []
        with subprocess.Popen(command, **pipes) as peer, threadpool_limits(1):
            for record in records(corpora, name)[:31]:
                print(json.dumps(record.documents[0]), file=peer.stdin, flush=True)
                theirs, start = float(peer.stdout.readline()), time.process_time()
                model.summarize_records([record])
                turns.append((time.process_time() - start, theirs))
        ours, theirs = 1000 * np.mean(turns[1:], axis=0)
        yield f"`kmeans`, `{name}`", ours, "bert-extractive-summarizer", theirs, "ms"


ROWS = {row.__name__: row for row in (embedding, kmeans)}
