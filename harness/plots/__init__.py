"""Plots of runs, for any contest."""
