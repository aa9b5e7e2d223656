"""All that gistmill keeps in MLflow: runs, model versions, the gate and the champion's history.

A function whose name begins with `find`, `read` or `load` writes nothing. One that begins with
`ensure` creates what is missing.
"""

import os

# MLflow reads these when it is imported.
os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
os.environ.setdefault("MLFLOW_DISABLE_AGENT_HINT", "true")
os.environ.setdefault("MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR", "false")
