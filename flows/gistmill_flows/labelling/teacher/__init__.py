"""`label`: asks a language model for summaries. `flow.py` is the outline."""
