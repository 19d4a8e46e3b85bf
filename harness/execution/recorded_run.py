"""A run from its start, or its resumption, to its end: a bench whose cases go into the store."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from datetime import datetime

from harness.analysis.comparison import check_comparable
from harness.analysis.early_stopping import SequentialTest
from harness.analysis.reader import RunReader
from harness.analysis.scales import SCALES
from harness.analysis.summary import Summary
from harness.contests.base import Contest
from harness.contests.loading import reload_contest
from harness.core import git
from harness.core.errors import HarnessError, TransientError
from harness.core.machine import physical_cores
from harness.core.records import Case, Run, Verdict
from harness.core.seeds import format_seeds, parse_seeds
from harness.core.terminal import count, note
from harness.execution.bench import Bench, open_bench
from harness.execution.run_progress import run_progress
from harness.execution.selection import SeedFilter
from harness.store import Store
from harness.store.cleanup import held
from harness.store.database import StoreLost
from harness.store.runs import LAST


@dataclass(frozen=True)
class RunEnding:
    """How a run ended. `error` is what cut it short, if anything did."""

    run: Run
    summary: Summary
    test: SequentialTest | None
    error: BaseException | None


@dataclass(frozen=True)
class Recorder:
    """The store to write to and how to read it, where to run, and the baseline of `--against`."""

    reader: RunReader
    jobs: int | None = None
    cluster: str | None = None
    baseline: Run | None = None
    pin: bool = False

    @property
    def store(self) -> Store:
        return self.reader.store

    def start(
        self, contest: Contest, seeds: list[int], parameters: dict[str, str], comment: str
    ) -> RunEnding:
        """Build the solver as it is now, and run it.

        A failed build leaves no run behind, nor does an error before a local run's first case:
        that needs a mended config, and an empty run would stand in the way as `last`.
        """
        run = Run(
            contest=contest.name,
            objective=contest.objective,
            seeds=format_seeds(seeds),
            started="",
            time_limit=contest.time_limit,
            memory_limit=contest.memory_limit,
            comment=comment,
            git_commit=git.head_commit(),
            parameters=parameters,
            recipe=contest.recipe,
        )
        self._check_baseline(run)
        seed_filter = SeedFilter(self.reader.where, contest, self.store)
        with open_bench(
            contest, jobs=self.jobs, cluster=self.cluster, parameters=parameters, pin=self.pin
        ) as bench:
            run = replace(run, seeds=format_seeds(seed_filter.select(bench, seeds)))
            self._check_baseline(run)
            now = datetime.now().astimezone().isoformat(timespec="seconds")
            run = replace(run, started=now, jobs=None if self.cluster else bench.slots)
            run = self.store.add_run(run, bench.source)
            with self._claimed(run):
                ending = self._play(run, bench)
        never_began = not ending.summary.cases and not self.cluster
        never_began &= not isinstance(ending.error, TransientError | StoreLost)
        if never_began and isinstance(ending.error, HarnessError | OSError):
            self.store.discard(run)
            raise ending.error
        return ending

    def resume(self, run: Run) -> RunEnding:
        """Run the seeds that `run` lacks, with its own source, config and parameters."""
        if not run.recipe:
            raise HarnessError(f"run {run.id} was imported, and cannot be resumed")
        self._check_baseline(run)
        with (
            self._claimed(run),
            open_bench(
                reload_contest(run),
                jobs=self.jobs or run.jobs,
                cluster=self.cluster,
                source=self.store.source(run),
                parameters=run.parameters,
                pin=self.pin,
            ) as bench,
        ):
            return self._play(run, bench)

    def _check_baseline(self, run: Run) -> None:
        if self.baseline:
            check_comparable(self.baseline, run)
            seeds = set(parse_seeds(run.seeds))
            shared = [
                case for case in self.store.iter_cases(self.baseline.id) if case.seed in seeds
            ]
            if not shared:
                raise HarnessError(f"--against: run {self.baseline.id} has none of these seeds")
            scale = SCALES[self.reader.scoring_of(run)](run.objective)
            for case in shared:
                scale.check(case)

    @contextmanager
    def _claimed(self, run: Run) -> Iterator[None]:
        with held(self.store, [run]):
            self.store.find(run.id)  # fails if `ahc rm` has removed it meanwhile
            yield

    def _play(self, run: Run, bench: Bench) -> RunEnding:
        seeds, done = parse_seeds(run.seeds), set()
        summary, test = Summary(run, bench.contest, scale=self.reader.scale_without(run)), None
        if self.baseline:
            baseline = {case.seed: case for case in self.reader.cases(self.baseline)}
            test = SequentialTest(baseline, seeds, run.objective, summary.scale)
        for case in self.store.iter_cases(run.id):
            done.add(case.seed)
            summary.add(case)
            if test:
                test.add(case)
        self._announce(run, len(seeds) - len(done), bench.slots, summary.scale.name)
        rest = (seed for seed in seeds if seed not in done)
        error, negative = None, False
        try:
            with (
                run_progress(summary, len(seeds)) as advance,
                closing(bench.run(rest, keep=self.store.run_folder(run.id))) as cases,
            ):
                for case in (self._naming_its_stderr(run, case) for case in cases):
                    self.store.add_case(run.id, case)
                    summary.add(case)
                    advance(case)
                    negative |= case.score < 0
                    if test:
                        test.add(case)
                        if test.verdict != "unclear":
                            break
            run = self.store.set_state(run, "stopped" if summary.cases < len(seeds) else "finished")
        except (KeyboardInterrupt, HarnessError, OSError) as caught:
            stored, error = self.store.iter_cases(run.id), caught
            summary = Summary(run, bench.contest, stored, self.reader.scale_without(run))
        summary.more_warnings += bench.scheduler.warnings
        if negative and (warning := bench.contest.negatives_warning(*self.store.score_range(run))):
            summary.more_warnings.append(warning)
        if test and self.baseline and test.different_inputs:
            left_out = count(test.different_inputs, "seed")
            summary.more_warnings.append(
                f"--against left out {left_out} whose inputs differ from run {self.baseline.id}'s."
            )
        return RunEnding(run, summary, test, error)

    def _naming_its_stderr(self, run: Run, case: Case) -> Case:
        """A crash's message has one line of stderr; say where the rest is, if there is more."""
        if case.verdict is Verdict.RE:
            path = self.store.case_files(run.id, case.seed).stderr
            if path.is_file() and b"\n" in path.read_bytes().strip():
                return replace(case, message=f"{case.message}; see {path}")
        return case

    def _announce(self, run: Run, cases: int, slots: int, scoring: str) -> None:
        plan = f"{count(cases, 'case')}, {slots} at a time, on the {scoring} scale"
        note(f"Run {run.id} of {run.contest}: {plan}.")
        if not self.cluster and min(slots, cases) > (cores := physical_cores()):
            note(f"Warning: more jobs than physical cores ({cores}); times and scores will suffer.")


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
