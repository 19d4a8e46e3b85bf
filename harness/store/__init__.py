"""What is kept under `results/`, and the ways in and out of it."""

from harness.store.run_table import Totals
from harness.store.runs import RESULTS, Store

__all__ = ["RESULTS", "Store", "Totals"]
