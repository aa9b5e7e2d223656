"""Schedules, workers, the retrain that drift triggers, the UIs, and the move to shared servers."""
