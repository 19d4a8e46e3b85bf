"""Put the page's markup, style, scripts and data into one file."""

import html
from importlib.resources import files
from string import Template

from harness.view.contents import Contents, to_script

_HERE = files(__package__) / "web"
_HELPERS = "page.css", "common.js", "charts.js", "tables.js", "address.js", "sources.js"
_PARTS = (
    *("summary.js", "standings.js", "plots.js", "lists.js", "matches.js", "frames.js"),
    *("curves.js", "turns.js", "case.js", "page.js"),
)


def render(contents: Contents) -> str:
    """The whole HTML file. It may ask for more only if its data is `live`."""
    viewers = contents.viewer.assets if contents.viewer else []
    assets = [*map(_HERE.joinpath, _HELPERS), *viewers, *map(_HERE.joinpath, _PARTS)]

    def joined(suffix: str) -> str:
        return "\n".join(part.read_text("utf-8") for part in assets if part.name.endswith(suffix))

    return Template((_HERE / "page.html").read_text("utf-8")).substitute(
        contest=html.escape(contents.data["contest"]),
        connect="'self'" if contents.data.get("live") else "'none'",
        style=joined(".css"),
        data=to_script(contents.data),
        script=joined(".js"),
    )
