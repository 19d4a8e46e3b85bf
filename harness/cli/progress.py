"""The progress bar, on stderr. It is shown only on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


def has_bar() -> bool:
    """Whether a bar can be shown."""
    return sys.stderr.isatty()


@contextmanager
def progress_bar(done: float = 0) -> Iterator[Callable[[float, str], None]]:
    """Yields a function to call with the share that is done and a few words; notes go above it."""
    if not has_bar():
        yield lambda share, text: None
        return

    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    words = bars.TextColumn("{task.description}", markup=False)
    left = bars.TimeRemainingColumn(elapsed_when_finished=True)
    columns = bars.BarColumn(), bars.TaskProgressColumn(), words, left
    with bars.Progress(*columns, console=console, refresh_per_second=4) as bar:
        task = bar.add_task("", total=1)
        bar.reset(task, completed=done)  # type: ignore[arg-type]
        yield lambda share, text: bar.update(task, completed=min(share, 1), description=text)
