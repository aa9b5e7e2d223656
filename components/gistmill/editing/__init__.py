"""What an editor would do to picked sentences: check that they stand alone, trim and join them."""
