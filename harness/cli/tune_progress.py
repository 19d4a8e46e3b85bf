"""A tuning's progress: the bar, and a line for each trial and each round."""

from collections.abc import Iterable, Iterator

from harness.cli.progress import progress_bar
from harness.cli.terminal import note
from harness.core.formats import count
from harness.core.seeds import format_seeds
from harness.tune.formulas.check import SIDES
from harness.tune.search import Budget
from harness.tune.study import Study, Trial
from harness.tune.validation import Played, Round


def follow_search(study: Study, budget: Budget, steps: Iterable[Trial | None]) -> None:
    """Run a search to its end, and show its progress."""
    before = len(study.trials)
    note(
        f"Study {study.name}: {count(len(study.seeds), 'seed')}, {count(before, 'trial')} so far, "
        f"on the {study.scale.name} scale."
    )
    with progress_bar() as show:
        for cases, trial in enumerate(steps, 1):
            if trial:
                note(_line(study, trial))
            done, best = len(study.trials) - before, study.best
            text = f"{count(done, 'trial')}, {count(cases, 'case')}"
            best_mean = f", best {study.scale.show(best.mean or 0)}" if best else ""
            show(budget.used(done), text + best_mean)


def follow_round(
    kind: Round, trials: list[Trial], seeds: list[int], played: Iterator[Played]
) -> list[Played]:
    """Play a round on fresh seeds to its end, and show its progress."""
    names = ", ".join(f"trial {trial.number}" for trial in trials)
    which = "seeds" if kind in ("failed seeds", "formulas") else "the fresh seeds"
    sides, number = f"{names} and the defaults", len(trials) + 1
    if kind == "formulas":
        sides, number = "against two sets of constants", SIDES
    note(f"{kind.capitalize()}: {sides} on {which} {format_seeds(seeds)}.")
    done, total = [], number * len(seeds)
    with progress_bar() as show:
        for each in played:
            done.append(each)
            show(len(done) / total, f"{len(done)}/{total} cases")
    return done


def _line(study: Study, trial: Trial) -> str:
    start = f"trial {trial.number:<4} {trial.state:8} {count(trial.cases, 'case'):>9}"
    which = "  the defaults" if trial.values == study.defaults else ""
    if trial.mean is None:
        return f"{start}{which}  {trial.failure}"
    mean = f"{'about' if trial.state == 'pruned' else 'mean '} {study.scale.show(trial.mean)}"
    return f"{start}  {mean}{which}{'  best so far' if trial is study.best else ''}"
