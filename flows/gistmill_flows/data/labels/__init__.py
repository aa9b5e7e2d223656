"""Labels: summaries from a teacher or an editor, which are kept beside the user's corpus.

`store` keeps them, `sharing` exchanges them with a team, and `merging` adds them to the corpus as
it is read.
"""
