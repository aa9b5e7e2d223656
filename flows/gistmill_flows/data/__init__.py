"""From a corpus to a dataset version, in three DVC stages: `ingest`, `validate` and `prepare`.

`split_assignment` gives a record its story and split. `checks` lists what a corpus must pass, and
`screening` what sets a single record aside.
"""
