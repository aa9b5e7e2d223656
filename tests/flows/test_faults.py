import json
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "faults.py"


@pytest.mark.slow
def test_kills_races_and_failed_writes_lose_nothing():
    counts = json.loads(subprocess.check_output([sys.executable, SCRIPT, "--kills", "5"]))
    assert sum(count for what, count in counts.items() if what.startswith("kills")) == 5
    assert counts["moves at once"] == 8
    assert counts["runs whose writes failed"]
