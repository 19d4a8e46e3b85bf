"""Plots of runs, for any contest."""

from tools.plots.run import draw_run

__all__ = ["draw_run"]
