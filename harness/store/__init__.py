"""What is kept under `results/`, and the ways in and out of it."""

from harness.store.runs import RESULTS, Store, Totals

__all__ = ["RESULTS", "Store", "Totals"]
