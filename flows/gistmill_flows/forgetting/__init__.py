"""Erases records from everything that gistmill stored. `command.py` is the outline.

Each other file finds the copies in one kind of place, and knows how to remove them.
"""
