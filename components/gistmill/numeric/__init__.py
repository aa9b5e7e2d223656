"""Array code that several methods share."""
