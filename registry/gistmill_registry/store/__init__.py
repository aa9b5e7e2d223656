"""The connection to MLflow, with its runs and their files."""
