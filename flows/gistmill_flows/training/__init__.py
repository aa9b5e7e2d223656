"""The job that trains: `retrain`. `flow` is its outline, and calls the rest in order."""
