"""The three ways to get labels: from a `teacher` model, on the `review` page, and as `feedback`.

`candidates` chooses the records that the first two offer, and `fit` says whether a summary suits
its text. `data/labels` stores what they get.
"""
