"""The jobs that use a model on a batch: `score`, and `evaluate` for its output."""
