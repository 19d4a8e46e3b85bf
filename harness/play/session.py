"""A plan from its start to its end: build the sides, play them, and store what they have shown.

with open_session(reader, plan) as session:
    for event in session.play():
        ...
    ending = session.end()
"""

from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from datetime import datetime

from harness.backends.bench import Bench, open_scheduler
from harness.backends.scheduler import Scheduler
from harness.backends.workspace import BuildFailure
from harness.comparing.champion import Title, contested_title, first_title
from harness.comparing.comparison import Comparison, check_comparable, compare_sides, with_result
from harness.comparing.match import Match
from harness.comparing.summary import Summary
from harness.core.errors import HarnessError, TransientError
from harness.core.machine import physical_cores
from harness.core.notices import Notice, tell
from harness.core.records import CHAMPION, MatchRecord, Run, Selection
from harness.core.seeds import format_seeds
from harness.play import notices
from harness.play.match_setup import earlier_match, new_match, terms_of
from harness.play.plan import Plan
from harness.play.resuming import prepare_to_resume
from harness.play.selection import SeedFilter
from harness.play.sides import Entry, UnplayableRun, present_entries, replay_entry
from harness.play.todays_scores import bring_up_to_date
from harness.play.turns import RETRIES, AllSeeds, Played, Side, play_in_turns
from harness.scores.cache import RunCache
from harness.scores.reader import RunReader
from harness.scores.where import Where
from harness.store import git
from harness.store.cleanup import held
from harness.store.database import StoreLost


@dataclass(frozen=True)
class Ending:
    """`comparisons` has one for each of `sides`, if there was a match. `reader` is up to date."""

    reader: RunReader
    sides: list[Side]
    comparisons: list[Comparison]
    title: Title | None
    error: BaseException | None  # what cut them short


@contextmanager
def open_session(reader: RunReader, plan: Plan) -> Iterator["Session"]:
    """Build the sides and store their runs. A failed build leaves no run behind."""
    jobs = plan.jobs or (plan.stored.jobs if plan.stored and plan.resumes else None)
    with (
        open_scheduler(plan.contest, jobs=jobs, cluster=plan.cluster, pin=plan.pin) as scheduler,
        ExitStack() as locks,
    ):
        yield Session(reader, plan, scheduler, locks)


class Session:
    """`sides` are the runs that the plan is about; the baseline is not among them."""

    def __init__(
        self, reader: RunReader, plan: Plan, scheduler: Scheduler, locks: ExitStack
    ) -> None:
        self._reader, self._store, self._plan = reader, reader.store, plan
        self._scheduler, self._locks = scheduler, locks
        entries = self._entries()
        earlier, first = earlier_match(reader, plan), entries[0].run
        where = Where() if plan.stored else reader.where
        seed_filter = SeedFilter(where, plan.contest, self._store)
        baseline = self._baseline_entry(first, earlier)
        benches = [entry.bench(scheduler) for entry in entries]
        assert scheduler.tools
        self._tools, claimed = scheduler.tools, [first.key] if plan.resumes else []
        bring_up_to_date(reader, plan.contest, plays=True, claimed=claimed)  # now that it is built
        if plan.resumes:
            resumed = [first, earlier.a] if earlier else [first]
            prepare_to_resume(self._store, resumed, benches[0], self._tools)
        seeds = seed_filter.select(benches[0], plan.seeds)
        its_bench = baseline and self._baseline_bench(baseline, seeds[0])
        self._scale = reader.scale_without(first) if plan.resumes else reader.scale(first)
        match = new_match(reader, plan, seeds, self._scale, earlier) if its_bench else None
        self._seeds = match.seeds if match else seeds
        self._selection = _combined(plan.selection, seed_filter.selection)
        self._store.create()
        self.sides = list(map(self._add_side, entries, benches))
        self._all, self._records = list(self.sides), list[MatchRecord]()
        if match and baseline and its_bench:
            self._all.insert(0, self._add_side(baseline, its_bench))
            self._begin_match(match, earlier)
        self._turns: Match | AllSeeds = match or AllSeeds(self.sides, seeds)

    def play(self) -> Generator[Played | Notice, None, None]:
        """Play, and yield what happens. Nothing is printed."""
        plan, slots = self._plan, self._scheduler.slots
        cases = sum(seed not in side.done for side in self._all for seed in self._seeds)
        runs, baseline = [side.run for side in self.sides], plan.baseline if self._records else None
        yield notices.Started(runs, baseline, cases, slots, self._scale.name)
        if not plan.cluster and min(slots, cases) > (cores := physical_cores()):
            yield notices.MoreJobsThanCores(cores)
        retries = RETRIES if plan.for_title or plan.baseline else 0
        yield from play_in_turns(self._store, self._all, self._turns, retries=retries)

    def end(self, error: BaseException | None = None) -> Ending:
        """Store how the sides ended, and pass the title on if it was won.

        An error before a local run's first case leaves no run: that needs a mended config, and an
        empty run would stand in the way as `last`.
        """
        is_lasting = isinstance(error, HarnessError | OSError) and not self._plan.cluster
        is_lasting &= not isinstance(error, TransientError | StoreLost) and not self._plan.resumes
        if error and is_lasting and not any(side.done for side in self._all):
            self._locks.close()  # Windows cannot delete a folder with an open lock
            self._store.discard(*(side.run for side in self._all))
            raise error
        for side in [] if error else self._all:
            is_whole = side.done.issuperset(self._turns.seeds)
            side.run = self._store.set_state(side.run, "finished" if is_whole else "stopped")
        reader, comparisons = replace(self._reader, cache=RunCache()), []
        whole = replace(reader, where=Where())
        with suppress(HarnessError) if error else nullcontext():
            comparisons = [compare_sides(whole, each.a, each.b) for each in self._records]
        for side in self.sides:
            self._sum_up(reader, side, is_stale=bool(error) or len(self.sides) > 1)
        title = None if error else self._settle(whole, comparisons)
        return Ending(reader, self.sides, comparisons, title, error)

    def _entries(self) -> list[Entry]:
        plan, contest = self._plan, self._plan.contest
        if plan.stored and plan.resumes:
            self._claim(plan.stored)
            return [Entry(plan.stored, contest, self._store.source(plan.stored))]
        if plan.stored:
            with self._playing_again(plan.stored):
                return [replay_entry(self._store, plan.stored, contest, {})]
        run = Run(contest.name, contest.objective, "", "", recipe=contest.recipe)
        run = replace(run, comment=plan.comment, parameters=plan.parameters, unranked=plan.unranked)
        overrides = [values | plan.both for values in plan.overrides]
        return present_entries(contest, replace(run, git_commit=git.head_commit()), overrides)

    def _baseline_entry(self, challenger: Run, earlier: MatchRecord | None) -> Entry | None:
        if not (baseline := self._plan.baseline):
            return None
        check_comparable(baseline, challenger)
        run = earlier.a if earlier else baseline
        with self._playing_again(run):
            return replay_entry(self._store, run, self._plan.contest, self._plan.both)
        return None

    def _baseline_bench(self, entry: Entry, seed: int) -> Bench | None:
        with self._playing_again(entry.run):
            try:
                bench = entry.bench(self._scheduler)
                if self._plan.cluster:
                    bench.check_built(seed)
            except BuildFailure as error:
                raise UnplayableRun(error.in_one_line()) from None
            return bench
        return None

    @contextmanager
    def _playing_again(self, run: Run) -> Iterator[None]:
        """If `run` cannot play, a new run plays without it, and the user can give it the title."""
        try:
            yield
        except UnplayableRun as error:
            if self._plan.stored and not self._plan.resumes:
                raise HarnessError(f"run {run.id} cannot play: {error}") from None
            tell(notices.CannotPlay(run, error))

    def _add_side(self, entry: Entry, bench: Bench) -> Side:
        run, plan = entry.run, self._plan
        if run.replay or (plan.resumes and run == plan.stored):
            run = self._store.set_seeds(replace(run, outdated_by=""), self._seeds)
            run = self._store.set_state(run, "unfinished")
        else:
            run = replace(
                run,
                seeds=format_seeds(self._seeds),
                started=datetime.now().astimezone().isoformat(timespec="seconds"),
                time_limit=plan.contest.time_limit,
                memory_limit=plan.contest.memory_limit,
                jobs=None if plan.cluster else self._scheduler.slots,
                recipe=run.recipe and replace(run.recipe, generator=self._tools.generator),
                scorers=self._tools.scorer,
                outdated_by="",
                selection=self._selection,
                state="unfinished",
            )
            run = self._store.add_run(run, entry.source, base=entry.base, as_replay=bool(run.id))
        if run.replay or not plan.resumes:
            self._claim(run)
        side = Side(run, bench, Summary(run, entry.contest, scale=self._scale))
        for case in self._store.iter_cases(run.key):
            side.add(case)
        return side

    def _claim(self, run: Run) -> None:
        self._locks.enter_context(held(self._store, [run]))
        self._store.find(run.id)  # fails if `ahc rm` has removed it meanwhile

    def _begin_match(self, match: Match, earlier: MatchRecord | None) -> None:
        number, both = (earlier.id, earlier.both) if earlier else (0, self._plan.both)
        for side in self.sides:
            record = MatchRecord(number, self._all[0].run, side.run, match.rules, both)
            self._records.append(self._store.save_match(record))
        if self._plan.resumes:
            match.resume([self._store.cases(side.run.key) for side in self._all])

    def _sum_up(self, reader: RunReader, side: Side, *, is_stale: bool) -> None:
        """A stale summary lacks stored cases, or the bests that other runs have set since."""
        contest = side.bench.contest
        if is_stale:
            cases, scale = self._store.iter_cases(side.run.key), reader.scale_without(side.run)
            side.summary = Summary(side.run, contest, cases, scale)
        side.summary.more_warnings += self._scheduler.warnings

    def _settle(self, reader: RunReader, comparisons: list[Comparison]) -> Title | None:
        plan, title = self._plan, None
        if plan.baseline and comparisons and plan.for_title:
            title = contested_title(reader, comparisons, terms_of(reader, plan, plan.baseline))
        elif plan.for_title and not plan.baseline:
            title = first_title(reader, [side.run for side in self.sides])
        winner = title.run if title and title.is_taken else None
        for record, judgement in zip(
            self._records, (c.judgement for c in comparisons), strict=True
        ):
            took_title = bool(winner and winner.id == record.b.id)
            self._store.save_match(replace(with_result(record, judgement), took_title=took_title))
        if winner:
            self._store.add_tag(winner, CHAMPION)
        return title


def _combined(seeds: Selection | None, where: Selection | None) -> Selection | None:
    """Join what `--seeds` and `--where` picked by."""
    if not seeds or not where or seeds == where:
        return seeds or where
    by_data_alone = seeds.data or not seeds.runs
    runs = tuple(sorted({*seeds.runs, *where.runs}))
    return Selection(
        f"{seeds.rule}, {where.rule}", runs, (*seeds.data, *where.data) if by_data_alone else ()
    )
