"""Progress, on stderr: a bar on a terminal, and a line for each trial everywhere."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from harness.terminal import count, note, number
from tools.tune.search import Budget
from tools.tune.study import Study, Trial


@contextmanager
def progress_bar(heading: str) -> Iterator[Callable[[float, str], None]]:
    """Yields a function to call with the share that is done and a few words."""
    note(heading)
    if not sys.stderr.isatty():
        yield lambda share, text: None
        return
    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    words = bars.TextColumn("{task.description}", markup=False)
    columns = bars.BarColumn(), bars.TaskProgressColumn(), words, bars.TimeElapsedColumn()
    with bars.Progress(*columns, console=console, refresh_per_second=2, transient=True) as bar:
        task = bar.add_task("", total=1)
        yield lambda share, text: bar.update(task, completed=min(share, 1), description=text)


def follow(study: Study, budget: Budget, steps: Iterable[Trial | None]) -> None:
    """Drive a search to its end, and show how it goes."""
    before = len(study.trials)
    heading = (
        f"Study {study.name}: {count(len(study.seeds), 'seed')}, {count(before, 'trial')} so far."
    )
    with progress_bar(heading) as show:
        for cases, trial in enumerate(steps, 1):
            if trial:
                note(_line(study, trial))
            done, best = len(study.trials) - before, study.best
            text = f"{count(done, 'trial')}, {count(cases, 'case')}"
            show(budget.used(done), text + (f", best {number(best.mean or 0)}" if best else ""))


def _line(study: Study, trial: Trial) -> str:
    start = f"trial {trial.number:<4} {trial.state:8} {count(trial.cases, 'case'):>9}"
    which = "  the defaults" if trial.values == study.subject.defaults else ""
    if trial.mean is None:
        return f"{start}{which}  {trial.failure}"
    mean = f"{'about' if trial.state == 'pruned' else 'mean '} {number(trial.mean)}"
    return f"{start}  {mean}{which}{'  best so far' if trial is study.best else ''}"
