"""What decides a network's results besides its parameters. It needs no import of torch."""

import os

from gistmill.neural.hub import locate


def chosen_precision() -> str:
    """Empty where the hardware decides."""
    return os.environ.get("GISTMILL_PRECISION", "")


def revision_of(encoder: str) -> str:
    """The hardware is left out, because a study that starts on a CPU may run on a GPU worker."""
    return (locate(encoder).revision if encoder else "") + chosen_precision()
