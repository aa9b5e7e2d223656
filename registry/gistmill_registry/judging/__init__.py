"""How models are scored, ranked and compared. Nothing here writes to MLflow."""
