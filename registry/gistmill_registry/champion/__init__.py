"""The `champion` alias: who may take it, its moves, and their history."""
