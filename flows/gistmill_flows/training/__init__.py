"""The retrain flow."""
