"""A case's picture, and the page: as one HTML file that needs nothing else, or served live."""

from harness.view.contents import Contents, gather
from harness.view.page import render

__all__ = ["Contents", "gather", "render"]
