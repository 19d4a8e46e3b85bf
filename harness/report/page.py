"""Put a report's markup, style, scripts and data into one page."""

import html
from importlib.resources import files
from string import Template

from harness.report.contents import Contents, to_script

_HERE = files(__package__)
_PARTS = [_HERE / name for name in ("page.css", "common.js", "charts.js", "tables.js")]


def render(contents: Contents) -> str:
    """The whole HTML file."""
    assets = [*_PARTS, *(contents.viewer.assets if contents.viewer else []), _HERE / "page.js"]

    def joined(suffix: str) -> str:
        return "\n".join(part.read_text("utf-8") for part in assets if part.name.endswith(suffix))

    return Template((_HERE / "page.html").read_text("utf-8")).substitute(
        contest=html.escape(contents.data["contest"]),
        style=joined(".css"),
        data=to_script(contents.data),
        script=joined(".js"),
    )
