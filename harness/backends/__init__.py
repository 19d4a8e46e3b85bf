"""Building a solver and playing its cases, on this machine or on a cluster. Nothing is stored."""
