"""A case's picture, and the page: as one HTML file that needs nothing else, or served live."""

from harness.report.contents import Contents, gather
from harness.report.page import render

__all__ = ["Contents", "gather", "render"]
