"""Stories: near copies of a text, and records that share a document. Each counts once."""
