"""What the networks see of a record: named features of its sentences, its grams and its size.

A model stores the names of the features that it was trained on, and is given just those. To add a
feature, add a name and its values in `sentences.py`, `grams.py` or `size.py`. Stored models rely on
what a name means, so never rename, change or remove one: give a new computation a new name.
"""
