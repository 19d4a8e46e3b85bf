"""Building solvers and playing their cases, here or on a cluster."""
