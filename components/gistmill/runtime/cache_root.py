"""Where gistmill keeps what only saves time, and can be deleted."""

import os
from pathlib import Path

import platformdirs


def cache_root() -> Path:
    root = os.environ.get("GISTMILL_CACHE") or platformdirs.user_cache_path("gistmill")
    # Expanded as diskcache would, so that both mean the same folder.
    return Path(os.path.expandvars(root)).expanduser()
