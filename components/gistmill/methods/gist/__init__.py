"""`gist`: predicts the words of a reference, and picks the sentences that share most with it."""
