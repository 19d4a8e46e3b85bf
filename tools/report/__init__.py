"""`ahc report`: one HTML file that needs nothing else."""

from tools.report.contents import Contents, gather
from tools.report.page import render

__all__ = ["Contents", "gather", "render"]
