"""`feedback`: takes people's summaries from a file. `flow.py` is the outline."""
