"""Schedules, workers, shared locks, and the move from a laptop to a team's servers."""
