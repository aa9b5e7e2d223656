"""Self-contained HTML pages, plots and model cards."""
