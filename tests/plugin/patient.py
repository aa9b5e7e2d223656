"""A method from another package. It asks for GPU workers, and each trial waits for the test."""

import os
import time
from pathlib import Path

from gistmill.methods.fuzzy import Fuzzy


class Patient(Fuzzy):
    neural = True

    @classmethod
    def offer(cls, source, analysis, params, length):
        if signals := os.environ.get("PATIENT_SIGNALS"):
            Path(signals, Path(os.environ["GISTMILL_WORKSPACE"]).name).touch()
            while not Path(signals, "go").exists():
                time.sleep(0.1)
        return super().offer(source, analysis, params, length)
