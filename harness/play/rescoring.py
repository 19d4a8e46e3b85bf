"""Keeping a contest's stored scores those of today's scorer, by scoring the kept outputs again."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.backends.kept_outputs import KeptOutputs
from harness.comparing.comparison import judge_sides, with_result
from harness.contest.step_contest import StepContest
from harness.contest.tool_versions import ToolVersions, may_be_rebuilt
from harness.core.errors import HarnessError
from harness.core.locks import is_locked, locked
from harness.core.notices import tell
from harness.core.records import CHAMPION, Case, Run, Verdict
from harness.play import notices
from harness.scores.cache import RunCache
from harness.scores.reader import RunReader
from harness.scores.where import Where

SAMPLE = 500  # cases that show, with the best on each input, whether a rebuilt scorer is the same
NOT_YET = "?"  # in `Run.outdated_by`: the next command tries again


def update_scores(
    reader: RunReader, contest: StepContest, *, plays: bool = False, claimed: Collection[int] = ()
) -> None:
    """Give each run of the contest today's scores, or else mark it as outdated.

    If the scorer does not work, the runs stay as they are, unless the caller `plays` new cases.
    It holds the locks of the runs in `claimed`.
    """
    store, project = reader.store, Path().resolve()
    try:
        with (
            locked(store.folder / "scores.lock"),
            closing(KeptOutputs(contest, project)) as outputs,
        ):
            _Update(reader, outputs, claimed).run()
    except (HarnessError, OSError) as error:
        scorer = ToolVersions(contest, project).scorer
        sides = store.rescored.sides(contest.name)
        if old := [run for run in sides if run.scorers and _is_due(run, scorer)]:
            tell(notices.CannotScoreAgain(error))
            if plays:
                store.rescored.outdate(old, NOT_YET)
    finally:
        reader.cache = RunCache()


def _is_due(run: Run, scorer: str) -> bool:
    return scorer not in run.scorers and run.outdated_by != scorer


@dataclass
class _Update:
    reader: RunReader
    outputs: KeptOutputs
    claimed: Collection[int]
    scored: dict[tuple[int, int], Case | None] = field(default_factory=dict)  # by key and seed
    changed: list[Run] = field(default_factory=list)
    outdated: list[Run] = field(default_factory=list)

    def run(self) -> None:
        store, scorer = self.reader.store, self.outputs.tools.scorer
        groups = defaultdict[str, list[Run]](list)  # by the scorer that they had
        sides = store.rescored.sides(self.outputs.contest.name)
        store.rescored.confirm((r for r in sides if r.outdated_by and scorer in r.scorers), scorer)
        try:
            for run in (run for run in sides if _is_due(run, scorer)):
                if self._is_going(run):
                    store.rescored.outdate([run] if run.scorers else [], NOT_YET)
                elif store.rescored.bring_back(run, scorer):
                    self.changed.append(run)
                else:
                    groups[run.scorers.rpartition(" ")[2]].append(run)
            for old, runs in groups.items():
                self._update(runs, old)
        finally:
            self._conclude()

    def _is_going(self, run: Run) -> bool:
        lock = self.reader.store.run_lock(run.key)
        return run.key not in self.claimed and lock.exists() and is_locked(lock)

    def _update(self, runs: list[Run], old: str) -> None:
        """Runs of one scorer share their fate: those with no outputs are judged by the others."""
        rescored, scorer = self.reader.store.rescored, self.outputs.tools.scorer
        is_interactive = self.outputs.contest.plan.is_interactive
        cases = [(run, case) for run in runs for case in self._judged(run)]
        kept = [(run, case) for run, case in cases if self._files_are_kept(run, case)]
        if not old and not any(step.tool for step in self.outputs.contest.plan.steps[-1:]):
            kept = []  # the solver scored itself, and no other rule is known
        if kept:
            tell(notices.ScoringAgain())
        checked = _sample(kept) if is_interactive or may_be_rebuilt(old, scorer) else kept
        pairs = [(case, new) for case, new in self._score(checked) if new]
        if is_interactive and not old:  # a tester may keep an output that it cannot read back
            pairs = [(case, new) for case, new in pairs if new.accepted]
        if (pairs or not old) and all(_same(*pair) for pair in pairs):
            rescored.confirm(runs, scorer)
            return
        for run in runs:
            own = [(run, case) for case in self._judged(run)]
            is_kept = all(self._files_are_kept(*each) for each in own)
            new = [] if is_interactive or not is_kept else [new for _, new in self._score(own)]
            if len(scored := list(filter(None, new))) == len(own):
                rescored.replace(run, scored, scorer)
                self.changed += [run] if own else []
            else:
                rescored.outdate([run], scorer)
                self.outdated.append(run)

    def _judged(self, run: Run) -> list[Case]:
        """The cases whose verdict a scorer gave."""
        cases = self.reader.store.iter_cases(run.key)
        return [case for case in cases if case.verdict in (Verdict.AC, Verdict.WA)]

    def _files_are_kept(self, run: Run, case: Case) -> bool:
        return self.reader.store.case_files(run.key, case.seed).output.is_file()

    def _score(self, cases: Sequence[tuple[Run, Case]]) -> Iterator[tuple[Case, Case | None]]:
        """Yield each case as it is stored, and as it is scored today, if it can be."""
        files = self.reader.store.case_files
        new = [(run, case) for run, case in cases if (run.key, case.seed) not in self.scored]
        scored = self.outputs.score([(case, files(run.key, case.seed)) for run, case in new])
        self.scored.update(zip(((run.key, case.seed) for run, case in new), scored, strict=True))
        return ((case, self.scored[run.key, case.seed]) for run, case in cases)

    def _conclude(self) -> None:
        """Say what has changed, and judge the matches of those runs again."""
        if outdated := _numbers(self.outdated):
            tell(notices.OutdatedRuns(outdated))
        if not self.changed:
            return
        tell(notices.ScoredAgain(_numbers(self.changed)))
        reader = replace(self.reader, scoring=None, where=Where(), cache=RunCache())
        keys = {run.key for run in self.changed}
        for match in reader.matches():
            if match.result and keys & {match.a.key, match.b.key}:
                new = replace(match, result="unclear", difference=None, interval=None)
                with suppress(HarnessError):  # the scale cannot take a score
                    new = with_result(match, judge_sides(reader, match.a, match.b))
                reader.store.save_match(new)
                is_title = match.took_title and CHAMPION in match.b.tags
                if is_title and new.result not in (match.result, "better"):
                    tell(notices.TitleInDoubt(new))


def _same(old: Case, new: Case) -> bool:
    return (old.verdict, old.score) == (new.verdict, new.score)


def _numbers(runs: Iterable[Run]) -> list[int]:
    return sorted({run.id for run in runs})


def _sample(cases: list[tuple[Run, Case]]) -> list[tuple[Run, Case]]:
    """Choose the best case on each input, some that failed, and some of all."""
    if len(cases) <= SAMPLE:
        return cases
    accepted = (each for each in cases if each[1].accepted)
    rising = sorted(accepted, key=lambda e: e[1].score * (1 if e[0].objective == "max" else -1))
    bests = {(case.seed, case.input_hash): (run, case) for run, case in rising}
    failed, choose = [each for each in cases if not each[1].accepted], random.Random(0).sample
    chosen = *bests.values(), *choose(failed, min(len(failed), SAMPLE // 5)), *choose(cases, SAMPLE)
    return list({(run.key, case.seed): (run, case) for run, case in chosen}.values())
