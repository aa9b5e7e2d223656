"""Sentences, words and languages, with offsets into the text as it was read."""
