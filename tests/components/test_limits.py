"""Long and oversized input, in a process whose memory is capped."""

import os
import subprocess
import sys

import pytest

from gistmill.methods import BUILT_IN, get_method

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the cap needs Linux")

PRELUDE = """
import random, resource, sys, gistmill
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
"""
OVERSIZED = """
for text in ("a" * 10_000_001, "Go on. " * 1_400_000, "好的。" * 3_000_000, "a\\n" * 4_000_000):
    try:
        gistmill.summarize(text)
    except gistmill.GistmillError as error:
        print(error)
"""
# A matrix over these sentences would take 1.6 GB even in single precision.
LONG = """
rng = random.Random(0)
words = ["".join(rng.choices("abcdefghijklmnop", k=6)) for _ in range(3000)]
report = " ".join(" ".join(rng.choices(words, k=12)).capitalize() + "." for _ in range(20_000))
for method in sys.argv[1:]:
    for text in (report, " ".join(rng.choices(words, k=150_000))):
        print(len(gistmill.summarize(text, method=method, sentences=5, language="en").sentences))
"""


def capped(program, *arguments):
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    command = [sys.executable, "-c", PRELUDE + program, *arguments]
    return subprocess.check_output(command, env=env, text=True).splitlines()


def test_oversized_text_is_refused():
    limits = [message.split()[8].rstrip(".") for message in capped(OVERSIZED)]
    assert limits == ["characters", "sentences", "sentences", "lines"]


def test_no_method_needs_quadratic_memory():
    methods = [name for name in BUILT_IN if not get_method(name).neural]
    assert capped(LONG, *methods) == ["5"] * 2 * len(methods)
