"""What `forget` leaves behind, and what other commands do about it.

`notes` has the stored notes, none of which holds text, and `hashes` what they know a text by.
`moves` replaces the dataset versions that were rewritten.
"""
