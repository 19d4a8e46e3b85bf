"""Runs' progress: a bar and the failures on a terminal, and a line for each case elsewhere."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from harness.analysis.summary import Summary
from harness.core.progress import has_bar, progress_bar
from harness.core.records import Case
from harness.core.terminal import note, number


@contextmanager
def run_progress(
    summaries: Mapping[int, Summary], seeds: int
) -> Iterator[Callable[[int, Case], None]]:
    """Yield a function to call with a run's number and its case, after its summary has taken it in.

    A run with no summary is the baseline.
    """
    every_case, planned = not has_bar(), seeds * len(summaries)
    done = sum(summary.cases for summary in summaries.values())
    with progress_bar(done / planned) as show:

        def advance(run_id: int, case: Case) -> None:
            nonlocal done
            place, mean = f"run {run_id}", ""
            if summary := summaries.get(run_id):
                done += 1
                place, mean = f"{done:{len(str(planned))}}/{planned}", summary.mean_in_words()
                if len(summaries) > 1:  # among entrants, the next run may change a case's value
                    mean = f"run {run_id}" + ("" if summary.scale.has_entrants else f" {mean}")
                failed = summary.cases - summary.accepted
                show(done / planned, f"{place} {mean}" + (f", {failed} failed" if failed else ""))
            if every_case or not case.accepted:
                result = f"{case.verdict:3} {number(case.score):>12} {case.seconds:7.3f} s"
                note(f"[{place}] seed {case.seed:<4} {result}  {mean}  {case.message}".rstrip())

        yield advance
