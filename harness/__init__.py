"""Run, remember and compare heuristic-contest solvers, for any contest."""
