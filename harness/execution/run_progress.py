"""A run's progress: a bar and the failures on a terminal, and a line for each case elsewhere."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from harness.analysis.summary import Summary
from harness.core.progress import has_bar, progress_bar
from harness.core.records import Case
from harness.core.terminal import note, number


@contextmanager
def run_progress(summary: Summary, planned: int) -> Iterator[Callable[[Case], None]]:
    """Yields a function to call with each case, after `summary` has taken it in."""
    every_case = not has_bar()
    with progress_bar(summary.cases / planned) as show:

        def advance(case: Case) -> None:
            done, mean = f"{summary.cases:{len(str(planned))}}/{planned}", summary.mean_in_words()
            if every_case or not case.accepted:
                result = f"{case.verdict:3} {number(case.score):>12} {case.seconds:7.3f} s"
                note(f"[{done}] seed {case.seed:<4} {result}  {mean}  {case.message}".rstrip())
            failed = summary.cases - summary.accepted
            failures = f", {failed} failed" if failed else ""
            show(summary.cases / planned, f"{done} {mean}{failures}")

        yield advance
