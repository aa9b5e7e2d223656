"""From a corpus to a dataset version, in three DVC stages: `ingest`, `validate` and `prepare`.

`checks` lists what a corpus must pass, and `screening` what sets a single record aside.
"""
