"""A workspace's model versions: choosing, promoting, comparing, exporting and pruning them."""
