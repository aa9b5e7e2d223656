"""The prose of a PDF, which stores only characters and where they stand."""
