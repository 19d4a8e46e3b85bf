"""Running one process under limits, from a small supervisor process of our own.

The harness does not start solvers itself, for three reasons. A child's peak memory starts at
its parent's, and the harness is large. The harness's threads would blur the timing. And when the
harness is killed, a supervisor sees its pipe close and kills the solver.
"""
