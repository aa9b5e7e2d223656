"""A real `gistmill serve`, for tests."""

import json
import subprocess
from contextlib import contextmanager
from dataclasses import replace

import httpx
from prometheus_client.parser import text_string_to_metric_families

from commands import COMMAND, started
from gistmill import Summarizer
from gistmill.length import Length

SENTENCES = [
    "A storm closed the harbour at Skerrowby on Friday morning.",
    "Ferries to the islands will resume on Monday at noon.",
    "Nobody was hurt when the waves broke over the old pier.",
]
TEXT = " ".join(SENTENCES)


def lead(sentences, **fields):
    return replace(Summarizer.untrained("lead"), length=Length("sentences", sentences), **fields)


@contextmanager
def served(*arguments, command=COMMAND, **options):
    """Yields a client. Its `process` is the server."""
    arguments = "serve", *arguments, "--port", 0, "--json"
    with started(*arguments, command=command, stdout=subprocess.PIPE, **options) as process:
        url = json.loads(process.stdout.readline())["url"]
        with httpx.Client(base_url=url, timeout=240) as client:
            client.process = process
            yield client


def metric(client, name, **labels):
    families = text_string_to_metric_families(client.get("/metrics").text)
    samples = (sample for family in families for sample in family.samples)
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())
