"""Sizes past which input is refused."""

MAX_CHARACTERS = 10_000_000  # in one record; a 500-page report has about 1.5 million
MAX_SENTENCES = 200_000  # in one record
MAX_LINE = 64_000_000  # characters in one line of a file; JSON may spend six on one
