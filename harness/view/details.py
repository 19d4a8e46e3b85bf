"""What the page shows of one case beyond its row: the picture or replay, curves, and stderr."""

import base64
import os
import re
from pathlib import Path

from harness.contest.viewer import NothingToDraw, Viewer
from harness.core.errors import HarnessError
from harness.core.formats import printable
from harness.core.records import Run
from harness.core.score_lines import TRACE, plain
from harness.core.text import printed_text
from harness.scores.curves import (
    Converged,
    convergence,
    panels,
    read_curves,
    skipped_lines,
    summarise,
)
from harness.scores.reader import RunReader
from harness.store import Store
from harness.view.figures import Json
from harness.view.notices import NoPicture
from harness.view.visualiser import VisualiserRunner, is_kept, kept_files

TRACED_BYTES = 64_000  # of stderr's end are read, for what stands between the [TRACE] lines
# A line that a message has interrupted is no match, and so stays.
WHOLE_TRACE_LINE = re.compile(r"^[ \t]*+\[TRACE\](?:[ \t]++[^\s=]++=\S++)*+[ \t]*+(?:\n|\Z)", re.M)


def replay(store: Store, viewer: Viewer, run: Run, seed: int) -> Json:
    """The viewer's `replay`, or a `note` on why there is none."""
    try:
        return viewer.replay(kept_files(store, run, seed))
    except NothingToDraw as error:
        return {"note": f"No replay: {error}"}


def picture(reader: RunReader, visualiser_runner: VisualiserRunner, run: Run, seed: int) -> Json:
    """The visualiser's `picture` as HTML, or a `note` on why there is none."""
    try:
        made = visualiser_runner.picture(reader, run, seed)
    except NothingToDraw as error:
        return {"note": NoPicture(printable(str(error)))}
    return {"picture": markup(made.content, made.path.suffix)}


def markup(content: bytes, suffix: str) -> str:
    """Turn a picture's file into HTML."""
    if suffix == ".png":
        tag = '<img alt="The PNG file cannot be read." style="image-rendering: pixelated"'
        return f'{tag} src="data:image/png;base64,{base64.b64encode(content).decode()}">'
    return printed_text(content)


def curves(store: Store, run: Run, seed: int, most: int) -> Json:
    """Give the case's `curves`, if it has any: `most` points of each key, and `notes` on them."""
    files = store.case_files(run.key, seed)
    if not is_kept(store, run, files.trace):
        return {}
    try:
        read = read_curves(files)
    except (HarnessError, OSError) as error:
        return {"curves": {"x": "", "panels": [], "notes": [f"No curves: {error}."]}}
    if not read.printed:
        return {}

    def line(key: str) -> Json:
        points = read.points(key, most)
        return {"key": key, "points": [[_compact(x), _compact(y)] for x, y in points]}

    grouped = [[name, list(map(line, keys))] for name, keys in panels(read.keys).items()]
    measured = [Converged(summarise([convergence(read, run.objective)]), read.x)] if read else []
    notes = [text for each in (*measured, *skipped_lines([read])) for text in str(each).split("\n")]
    return {"curves": {"x": read.x, "panels": grouped, "notes": notes}}


def _compact(value: float) -> float:
    return int(value) if value.is_integer() and abs(value) < 1e15 else value


def stderr_tail(store: Store, run: Run, seed: int, size: int) -> Json:
    """Give the last `size` bytes of the case's `stderr`, without colours and [TRACE] lines."""
    path = store.case_files(run.key, seed).stderr
    try:
        if not is_kept(store, run, path):
            return {}
        text, is_cut = _end_of(path, size)
        if TRACE in text and size < TRACED_BYTES:
            text, is_cut = _end_of(path, TRACED_BYTES)
    except OSError:
        return {}
    text = WHOLE_TRACE_LINE.sub("", text) if TRACE in text else text
    content = text.encode()
    text = printable(printed_text(content[-size:])).rstrip()
    return {"stderr": ("…" if is_cut or len(content) > size else "") + text} if text else {}


def _end_of(path: Path, size: int) -> tuple[str, bool]:
    """Read a file's last bytes, and tell whether it has more."""
    with path.open("rb") as file:
        start = file.seek(max(0, file.seek(0, os.SEEK_END) - size))
        return plain(printed_text(file.read(size))), start > 0
