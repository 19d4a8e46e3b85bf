"""The ways in and out of the store: `ahc import`, `export` and `restore`."""
