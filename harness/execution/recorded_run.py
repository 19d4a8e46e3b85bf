"""Runs from their start, or their resumption, to their end: benches whose cases are stored."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from harness.analysis.cache import RunCache
from harness.analysis.challenge import Challenge
from harness.analysis.comparison import check_comparable
from harness.analysis.reader import RunReader
from harness.analysis.scales import SCALES
from harness.analysis.summary import Summary
from harness.contests.base import Contest
from harness.contests.loading import reload_contest
from harness.contests.outside_files import scorer_digest
from harness.contests.parameters.overrides import source_names, with_overrides
from harness.core import git
from harness.core.errors import HarnessError, TransientError
from harness.core.machine import physical_cores
from harness.core.records import Run, Selection
from harness.core.seeds import format_seeds, parse_seeds
from harness.core.snapshot import Snapshot
from harness.core.terminal import count, note
from harness.execution.baseline_player import BaselinePlayer, prepare_baseline
from harness.execution.bench import Bench, open_scheduler
from harness.execution.scheduler import Scheduler
from harness.execution.selection import SeedFilter
from harness.execution.turns import PlayedRun, play_in_turns
from harness.store import Store
from harness.store.cleanup import held
from harness.store.database import StoreLost
from harness.store.runs import LAST
from harness.supervision.protocol import PARAMETER_PREFIX


@dataclass(frozen=True)
class NewRuns:
    """What to play. Each of `overrides` makes one run."""

    contest: Contest
    seeds: list[int]
    parameters: dict[str, str]
    overrides: Sequence[dict[str, str]] = field(default_factory=lambda: [{}])
    comment: str = ""
    unranked: bool = False
    selection: Selection | None = None


@dataclass(frozen=True)
class Ending:
    """How the runs ended. `error` is what cut them short, if anything did."""

    runs: list[PlayedRun]
    error: BaseException | None


@dataclass(frozen=True)
class Recorder:
    """The store to write to and how to read it, where to run, and the run to beat."""

    reader: RunReader
    jobs: int | None = None
    cluster: str | None = None
    pin: bool = False
    baseline: Run | None = None
    for_champion: bool = False

    @property
    def store(self) -> Store:
        return self.reader.store

    def start(self, new: NewRuns) -> Ending:
        """Build the solver as it is now, and run it.

        A failed build leaves no run behind, nor does an error before a local run's first case:
        that needs a mended config, and an empty run would stand in the way as `last`.
        """
        contest = new.contest
        run = Run(
            contest=contest.name,
            objective=contest.objective,
            seeds=format_seeds(new.seeds),
            started="",
            time_limit=contest.time_limit,
            memory_limit=contest.memory_limit,
            comment=new.comment,
            git_commit=git.head_commit(),
            recipe=contest.recipe,
            unranked=new.unranked,
        )
        self._check_baseline(run)
        seed_filter = SeedFilter(self.reader.where, contest, self.store)
        with self._scheduler(contest, self.jobs) as scheduler, ExitStack() as stack:
            base = contest.snapshot(Path().resolve())
            benches, parameters = _benches(new, base, scheduler)
            seeds = seed_filter.select(benches[0], new.seeds)
            selection = _combined(new.selection, seed_filter.selection)
            player = self._prepare_baseline(seeds, selection, scheduler, stack)
            now = datetime.now().astimezone().isoformat(timespec="seconds")
            jobs = None if self.cluster else scheduler.slots
            if scorer := scorer_digest(contest, Path().resolve()):
                run = replace(run, recipe=run.recipe | {"scorer": scorer})
            run = replace(
                run, seeds=format_seeds(seeds), started=now, jobs=jobs, selection=selection
            )
            runs = []
            for bench, variables, values in zip(benches, parameters, new.overrides, strict=True):
                run = replace(run, parameters=variables, overrides=values)
                runs.append(self.store.add_run(run, bench.source, base=base if values else None))
                self._claim(runs[-1], stack)
            ending = self._play(runs, benches, player)
        never_began = not any(each.done for each in ending.runs) and not self.cluster
        never_began &= not isinstance(ending.error, TransientError | StoreLost)
        if never_began and isinstance(ending.error, HarnessError | OSError):
            self.store.discard(*runs)
            raise ending.error
        return ending

    def resume(self, run: Run) -> Ending:
        """Run the seeds that `run` lacks, with its own source, config and parameters."""
        if not run.recipe:
            raise HarnessError(f"run {run.id} was imported, and cannot be resumed")
        self._check_baseline(run)
        contest, source, seeds = reload_contest(run), self.store.source(run), parse_seeds(run.seeds)
        with ExitStack() as stack:
            self._claim(run, stack)
            scheduler = stack.enter_context(self._scheduler(contest, self.jobs or run.jobs))
            bench = _bench(
                contest, source, run.parameters, scheduler, seeds[0], bool(run.overrides)
            )
            return self._play(
                [run], [bench], self._prepare_baseline(seeds, run.selection, scheduler, stack)
            )

    def _scheduler(self, contest: Contest, jobs: int | None) -> AbstractContextManager[Scheduler]:
        return open_scheduler(contest, jobs=jobs, cluster=self.cluster, pin=self.pin)

    def _check_baseline(self, run: Run) -> None:
        if self.baseline:
            check_comparable(self.baseline, run)
            seeds, scale = (
                set(parse_seeds(run.seeds)),
                SCALES[self.reader.scoring_of(run)](run.objective),
            )
            for case in self.store.iter_cases(self.baseline.id):
                if case.seed in seeds:
                    scale.check(case)

    def _prepare_baseline(
        self, seeds: list[int], selection: Selection | None, scheduler: Scheduler, stack: ExitStack
    ) -> BaselinePlayer | None:
        if self.baseline is None:
            return None
        return prepare_baseline(self.reader, self.baseline, seeds, selection, scheduler, stack)

    def _claim(self, run: Run, stack: ExitStack) -> None:
        stack.enter_context(held(self.store, [run]))
        self.store.find(run.id)  # fails if `ahc rm` has removed it meanwhile

    def _play(self, runs: list[Run], benches: list[Bench], player: BaselinePlayer | None) -> Ending:
        seeds, scale = parse_seeds(runs[0].seeds), self.reader.scale_without(runs[0])
        rules = self.reader.failure_voids(runs[0]), self.for_champion, len(runs)
        played, error = [], None
        for run, bench in zip(runs, benches, strict=True):
            features = bench.contest.feature_names
            challenge = (
                Challenge(run, player.baseline, seeds, scale, *rules, features) if player else None
            )
            played.append(
                PlayedRun(run, bench, Summary(run, bench.contest, scale=scale), challenge)
            )
            for case in self.store.iter_cases(run.id):
                played[-1].add(case)
        self._announce(played, seeds)
        try:
            play_in_turns(self.store, played, seeds, player)
            for each in played:
                each.run = self.store.set_state(
                    each.run, "finished" if each.done >= set(seeds) else "stopped"
                )
                if each.challenge:
                    each.challenge.run = each.run
        except (KeyboardInterrupt, HarnessError, OSError) as caught:
            error = caught
        with suppress(HarnessError) if error else nullcontext():
            if player and player.keeps_cases:
                self.store.include_cases(player.baseline.run)
        for each in played:
            if error or len(played) > 1 or (player and player.keeps_cases):
                self._sum_up_again(each)
            each.summary.more_warnings += self._warnings(each)
        return Ending(played, error)

    def _sum_up_again(self, played: PlayedRun) -> None:
        """Take the stored cases, and the bests that the other runs have set since."""
        scale = replace(self.reader, cache=RunCache()).scale_without(played.run)
        played.summary = Summary(
            played.run, played.bench.contest, self.store.iter_cases(played.run.id), scale
        )

    def _warnings(self, played: PlayedRun) -> list[str]:
        found = list(played.bench.scheduler.warnings)
        if played.has_negative_score:
            found.append(
                played.bench.contest.negatives_warning(*self.store.score_range(played.run))
            )
        if played.challenge and (comparison := played.challenge.comparison()):
            if seeds := comparison.left_out.different_inputs:
                found.append(
                    f"Left out {count(seeds, 'seed')} whose inputs "
                    f"differ from run {comparison.a.id}'s."
                )
            found += comparison.unlike_conditions(scorer=not played.challenge.baseline.is_afresh)
            found.append(comparison.load_warning())
        return list(filter(None, found))

    def _announce(self, played: list[PlayedRun], seeds: list[int]) -> None:
        first, slots = played[0], played[0].bench.slots
        cases = sum(seed not in each.done for each in played for seed in seeds)
        plan = f"{count(cases, 'case')}, {slots} at a time, on the {first.summary.scale.name} scale"
        runs = f"Run{'s' if len(played) > 1 else ''} {format_seeds(each.run.id for each in played)}"
        note(f"{runs} of {first.run.contest}: {plan}.")
        if not self.cluster and min(slots, cases) > (cores := physical_cores()):
            note(f"Warning: more jobs than physical cores ({cores}); times and scores will suffer.")


def _benches(
    new: NewRuns, base: Snapshot, scheduler: Scheduler
) -> tuple[list[Bench], list[dict[str, str]]]:
    """Build a solver for each set of values, once all are checked. Returns their variables too."""
    contest, project = new.contest, Path().resolve()
    sources, parameters = [], []
    for values in new.overrides:
        for name in values:
            if both := {name, PARAMETER_PREFIX + name} & new.parameters.keys():
                raise HarnessError(f"--set {name}: the variable {both.pop()} is set too; unset it")
        source, variables = with_overrides(contest, project, base, values) if values else (base, {})
        sources.append(source)
        parameters.append(new.parameters | variables)
    if unknown := new.parameters.keys() - contest.default_parameters().keys():
        for name in sorted(unknown & source_names(contest, project, base)):
            note(
                f"Warning: {name} is a marked constant, which no variable changes; "
                f"use --set {name}={new.parameters[name]}."
            )
    benches = [
        _bench(contest, source, variables, scheduler, new.seeds[0], any(new.overrides))
        for source, variables in zip(sources, parameters, strict=True)
    ]
    return benches, parameters


def _bench(
    contest: Contest,
    source: Snapshot,
    variables: dict[str, str],
    scheduler: Scheduler,
    seed: int,
    is_rewritten: bool,
) -> Bench:
    return Bench(contest, source, contest.default_parameters() | variables, scheduler)


def _combined(seeds: Selection | None, where: Selection | None) -> Selection | None:
    """Join what `--seeds` and `--where` picked by."""
    if not seeds or not where or seeds == where:
        return seeds or where
    by_data_alone = seeds.data or not seeds.runs
    runs = tuple(sorted({*seeds.runs, *where.runs}))
    return Selection(
        f"{seeds.rule}, {where.rule}", runs, (*seeds.data, *where.data) if by_data_alone else ()
    )


def run_to_resume(store: Store, name: str) -> Run:
    """The named run; with no name the latest unfinished one, or else a last one that stopped."""
    run = store.find(name) if name else None
    run = run or next((run for run in reversed(store.runs()) if run.state == "unfinished"), None)
    run = run or next((run for run in store.runs()[-1:] if run.state == "stopped"), None)
    if run is None:
        raise HarnessError("--resume: there is no unfinished run")
    return run


def baseline_of(store: Store, name: str, resumed: Run | None) -> Run:
    """The run that `--against` names. For a resumed run, `last` is what it was at the start."""
    baseline = store.find(name)
    if resumed and (back := LAST.fullmatch(name)) and store.find() == resumed:
        baseline = store.find(f"last~{int(back[1] or 0) + 1}")
    if baseline == resumed:
        raise HarnessError(f"--against: run {baseline.id} cannot be tested against itself")
    return baseline
