"""The DVC stages, their checks, and the dataset versions that they make."""
