"""Registered models and their versions: naming, packaging, registering and loading them."""
