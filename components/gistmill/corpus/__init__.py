"""Reads users' files into records."""

from gistmill.corpus.options import ReadOptions
from gistmill.corpus.reader import SPLITS, Entry, read_corpus, read_records

__all__ = ["SPLITS", "Entry", "ReadOptions", "read_corpus", "read_records"]
