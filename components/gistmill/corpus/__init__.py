"""Reads users' files into records."""

from gistmill.corpus.options import ReadOptions
from gistmill.corpus.reader import Entry, read_corpus, read_records
from gistmill.corpus.splits import SPLITS

__all__ = ["SPLITS", "Entry", "ReadOptions", "read_corpus", "read_records"]
