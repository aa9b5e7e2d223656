"""The prose of a PDF, which stores only characters and where they stand.

reader.py runs the steps. Each has a file: words.py, lines.py, headers.py, blocks.py, flow.py
(blocks into paragraphs), roles.py (prose or not) and hyphens.py.
"""
