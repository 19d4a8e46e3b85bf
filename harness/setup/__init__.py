"""`ahc init`: writing the config of a new contest."""
