"""Benchmarks. Each is one command that prints the figures for the docs."""
