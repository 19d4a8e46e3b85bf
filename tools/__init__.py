"""Plots, the report, the plan viewer, tuning and benchmarks."""
