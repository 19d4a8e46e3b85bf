"""The cases that a built file must pass, and what they show."""

import time
from collections.abc import Callable, Collection, Container, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from harness.comparing.judgement import Judgement, judge
from harness.comparing.stats import ALPHA
from harness.contest.base import Contest
from harness.core.command_line import Command
from harness.core.formats import count
from harness.core.notices import Notice, tell
from harness.core.records import Case, Verdict
from harness.pack import notices
from harness.pack.history import History
from harness.pack.local_solver import LocalSolver
from harness.pack.seeds import COMPARED_SEEDS, Choice, choose
from harness.pack.verify import Cases, FileFailed, Players, open_players
from harness.play.seed_plan import new_seeds
from harness.scores.reader import RunReader
from harness.scores.scales import SCALES, Scale
from harness.store import Store

Progress = Callable[[], AbstractContextManager[Callable[[float, str], None]]]  # as `progress_bar`


@dataclass(frozen=True)
class Checks:
    """What the options ask for."""

    seeds: list[int] | None = None
    ignored: Collection[str] = ()
    time_limit: float | None = None  # in place of the contest's
    timeout: float | None = None  # for new seeds
    same_scores: bool = True  # a deterministic solver's file must have its scores


@dataclass(frozen=True)
class Checked:
    """The file's `cases`, all accepted, and the `local` solver's, played in turns with them."""

    choice: Choice
    cases: Cases
    local: Cases
    judgement: Judgement
    new_inputs: int | None = None  # distinct, and not picked; None without a timeout

    @property
    def failure_rate_bound(self) -> float:
        """The rate at which so many new inputs all pass only one time in 20."""
        return 1 - ALPHA ** (1 / self.new_inputs) if self.new_inputs else 1

    def warnings(self, known_to_fail: Container[int]) -> list[Notice]:
        """List what the cases give reason to say."""
        found: list[Notice] = [
            notices.OnlySolverFailed(case)
            for seed, case in self.local.items()
            if not case.accepted and seed not in known_to_fail
        ]
        if self.judgement.result in ("better", "worse"):
            found.append(notices.FileScoresOtherwise(self.judgement))
        if self.choice.lacking:
            found.append(notices.UsualSeedsLackInputs(self.choice.lacking))
        return found

    def to_json(self) -> dict[str, object]:
        """Return the fields for `--json`."""
        judged = self.judgement
        heading = {"verdict": judged.result, "scoring": judged.scale.name}
        return {
            "cases": [case.to_json() for case in self.cases.values()],
            "measured": [case.to_json() for case in self.local.values()],
            "comparison": heading | judged.figures() if judged.pairs else None,
            "chosen": self.choice.reasons,
            "new_inputs": self.new_inputs,
            "failure_rate_bound": self.failure_rate_bound if self.new_inputs else None,
        }


class Refused(Exception):
    """The file failed `case`; `local` is the solver's case on that seed."""

    def __init__(self, case: Case, local: Case) -> None:
        self.case, self.local = case, local


def run_checks(
    solver: LocalSolver,
    reader: RunReader,
    history: History,
    command: Command,
    folder: Path,
    checks: Checks,
    progress: Progress,
) -> Checked:
    """Play the program that is built in `folder`. The store remembers the seed of a failure."""
    store, own_limit = reader.store, solver.contest.time_limit
    contest = replace(solver.contest, time_limit=checks.time_limit or own_limit)
    with open_players(replace(solver, contest=contest), command, folder) as players:
        given = checks.seeds
        choice = Choice({"given": given}) if given else choose(reader, players.bench, history)
        stored = store.cases(solver.run.id) if solver.run else []
        try:
            with progress() as show:
                local = _play_chosen(players, choice.seeds, show)
                if checks.same_scores:
                    _check_same(players, local, stored)
            new = None
            if checks.timeout:
                tell(notices.PlayingNewSeeds(checks.timeout))
                with progress() as show:
                    new = _play_new(players, store, choice, checks.timeout, show)
        except FileFailed as failed:
            case = failed.case
            had_less_time = checks.time_limit and (not own_limit or checks.time_limit < own_limit)
            if not (case.verdict is Verdict.TLE and had_less_time):
                store.create()
                store.add_failure(contest.name, case.seed)
            raise Refused(case, players.play_local([case.seed])[case.seed]) from None
    cases = {seed: players.cases[seed] for seed in choice.seeds} | players.cases
    return Checked(choice, cases, local, _judge(contest, local, cases), new)


def _play_chosen(players: Players, seeds: list[int], show: Callable[[float, str], None]) -> Cases:
    players.on_case = lambda done: show(done / len(seeds), f"{done}/{len(seeds)} seeds passed")
    local = players.play_both(seeds[:COMPARED_SEEDS])
    players.play_file(seeds[COMPARED_SEEDS:])
    return local


def _check_same(players: Players, local: Cases, stored: list[Case]) -> None:
    """Stored scores give no verdict; they only name more seeds that are worth playing again."""
    for measured in local.values(), stored:
        shared = (case for case in measured if case.accepted and case.seed in players.cases)
        if differing := [c.seed for c in shared if c.score != players.cases[c.seed].score]:
            players.check_same(differing[:COMPARED_SEEDS])
            return


def _play_new(
    players: Players,
    store: Store,
    choice: Choice,
    seconds: float,
    show: Callable[[float, str], None],
) -> int:
    """Play new seeds until the time is up or Ctrl-C, and count the distinct new inputs."""
    start, started, before = time.monotonic(), list[int](), len(players.cases)
    known = choice.usual_inputs | {case.input_hash for case in players.cases.values()}

    def share() -> float:
        return (time.monotonic() - start) / seconds

    def seeds() -> Iterator[int]:
        for seed in new_seeds(store, players.bench.contest, choice.seeds):
            if share() >= 1:
                return
            started.append(seed)
            yield seed

    players.on_case = lambda done: show(share(), f"{count(done - before, 'new seed')} passed")
    with suppress(KeyboardInterrupt):
        players.play_file(seeds())
    # Past a case that was cut short, only the quick ones have ended, and those are no fair sample.
    ended = takewhile(players.cases.__contains__, started)
    return len({players.cases[seed].input_hash or seed for seed in ended} - known)


def _judge(contest: Contest, local: Cases, cases: Cases) -> Judgement:
    a = [case for case in local.values() if case.accepted]
    b = [cases[case.seed] for case in a]
    scale = SCALES[contest.scoring](contest.objective)
    is_usable = all(scale.takes(case.score) for case in (*a, *b))
    return judge(a, b, scale if is_usable else Scale(contest.objective))
