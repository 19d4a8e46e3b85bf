"""`ahc report`: one HTML file that needs nothing else."""

from harness.report.contents import Contents, gather
from harness.report.page import render

__all__ = ["Contents", "gather", "render"]
