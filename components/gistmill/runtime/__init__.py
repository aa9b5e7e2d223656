"""Controls of the running process: its threads, caches and progress bars."""
