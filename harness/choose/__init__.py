"""`ahc choose`: a rule that picks the best run for each kind of input."""
