"""What the page shows of one case beyond its row: the picture or replay, and stderr."""

import base64
import os

from harness.analysis.reader import RunReader
from harness.contests.viewer import NothingToDraw, Viewer
from harness.core.records import Run
from harness.core.terminal import printable
from harness.core.text import printed_text
from harness.execution.visualiser import VisualiserRunner, is_kept, kept_files
from harness.report.figures import Json
from harness.store import Store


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
        return {"note": f"No picture: {printable(str(error))}"}
    if made.path.suffix == ".png":
        encoded = base64.b64encode(made.content).decode()
        tag = '<img alt="The PNG file cannot be read." style="image-rendering: pixelated"'
        return {"picture": f'{tag} src="data:image/png;base64,{encoded}">'}
    return {"picture": printed_text(made.content)}


def stderr_tail(store: Store, run: Run, seed: int, size: int) -> Json:
    """The last `size` bytes of the case's `stderr`, if it has any."""
    path = store.case_files(run.id, seed).stderr
    try:
        if not is_kept(store, run, path):
            return {}
        with path.open("rb") as file:
            start = file.seek(max(0, file.seek(0, os.SEEK_END) - size))
            text = printed_text(file.read(size))
    except OSError:
        return {}
    text = ("…" if start else "") + printable(text.replace("\r\n", "\n")).rstrip()
    return {"stderr": text} if text else {}
