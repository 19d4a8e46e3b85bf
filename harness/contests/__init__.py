"""Contests: how a seed becomes an input, an output and a verdict."""
