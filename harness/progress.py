"""A run's progress, on stderr: a bar on a terminal, and a line for each case elsewhere."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from harness.records import Case
from harness.summary import Summary
from harness.terminal import note, number, printable


@contextmanager
def progress(summary: Summary, planned: int) -> Iterator[Callable[[Case], None]]:
    """Yields a function to call with each case, after `summary` has taken it in."""
    if not sys.stderr.isatty():
        yield lambda case: note(_line(case, summary, planned))
        return

    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    columns = [
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TextColumn("{task.description}", markup=False),
        bars.TimeRemainingColumn(elapsed_when_finished=True),
    ]
    with bars.Progress(*columns, console=console, refresh_per_second=4) as bar:
        task = bar.add_task("", total=planned, completed=summary.cases)

        def advance(case: Case) -> None:
            if not case.accepted:
                console.print(printable(_line(case, summary, planned)), style="red")
            failed = summary.cases - summary.accepted
            text = f"mean {number(summary.mean)}" + (f", {failed} failed" if failed else "")
            bar.update(task, completed=summary.cases, description=text)

        yield advance


def _line(case: Case, summary: Summary, planned: int) -> str:
    return (
        f"[{summary.cases:{len(str(planned))}}/{planned}] seed {case.seed:<4} {case.verdict:3} "
        f"{number(case.score):>12} {case.seconds:7.3f} s  mean {number(summary.mean)}  "
        f"{case.message}"
    ).rstrip()
