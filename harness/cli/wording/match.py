"""The last line of a match, with the result and the next command; and how to resume."""

import math
from pathlib import Path

from harness.cli.wording import command
from harness.cli.wording.phrases import finding, name_seeds, size
from harness.comparing.champion import has_same_answers, undecided_edits
from harness.comparing.comparison import Comparison
from harness.comparing.counters import TIME, time_ratio
from harness.core.formats import count
from harness.core.seeds import format_seeds
from harness.play.plan import Plan
from harness.play.session import Ending
from harness.play.turns import Side
from harness.tunables.overrides import marked_numbers

LONGEST_LINE = 200
VERY_DIFFERENT = 1.25  # a ratio of two sides' times
LONGEST_ADVICE = 3600  # seconds of `--timeout`
GROUNDS = {"fix": " for its fix", "kept": " by --keep"}


class LastLine:
    """It is about `side`, whose `comparison` is None if no match was played."""

    def __init__(
        self,
        plan: Plan,
        ending: Ending,
        side: Side,
        comparison: Comparison | None,
        solver: Path | None,
    ) -> None:
        self._plan, self._ending, self._title, self._solver = plan, ending, ending.title, solver
        self._side, self._run, self._comparison = side, side.run, comparison

    def __str__(self) -> str:
        """The result, and one command. If that is too long, the baseline goes unnamed."""
        if not self._comparison:
            return self._without_a_match()
        comparison, judgement = self._comparison, self._comparison.judgement
        word = judgement.result.upper()
        head = f"{word}{' so far' if self._ending.error else ''}: run {self._run.id}"
        remarks = [self._time_remark(comparison), self._undecided_remark(comparison)]
        step, title = f"Next: {self._next(comparison)}", self._title_remark()
        long = f"{head} {finding(judgement, comparison.a.id)}."
        short = f"{word}: {size(judgement)}." if judgement.pairs and word != "FAILED" else long
        forms = [long, title], [short, title], [short], [f"{word}."]
        lines = [" ".join(filter(None, [*form, *remarks, step])) for form in forms]
        return next((line for line in lines if len(line) <= LONGEST_LINE), lines[-1])

    def _without_a_match(self) -> str:
        run, baseline, failures = self._run, self._plan.baseline, self._side.summary.failures
        if self._ending.error:
            return f"UNCLEAR: run {run.id} was cut short. Next: {_resume(self._plan, self._run.id)}"
        if baseline:
            words = (
                ("tag", run.id, "champion")
                if self._plan.for_title
                else ("compare", baseline.id, run.id)
            )
            return f"UNCLEAR: run {baseline.id} cannot play. Next: {command(*words)}"
        assert self._title
        if self._title.bar:
            return (
                f"UNCLEAR: run {run.id} takes no title, as {self._title.bar}. Next: {self._again()}"
            )
        if failures:
            seeds = name_seeds([failures[0].seed])
            step = self._debug(failures[0].seed)
            return f"FAILED: run {run.id} fails on {seeds}, but is the first champion. Next: {step}"
        return f"BETTER: run {run.id} is the first champion. Next: {self._after_a_win()}"

    def _title_remark(self) -> str:
        title, baseline = self._title, self._plan.baseline
        if not title or not baseline:
            return ""
        if title.is_taken:
            return f"Run {title.run.id} is the new champion{GROUNDS.get(title.claim or '', '')}."
        if title.claim:
            return f"No title, as {'it had --both' if self._plan.both else title.bar}."
        return f"Run {baseline.id} stays champion."

    def _time_remark(self, comparison: Comparison) -> str:
        ratio, judgement = time_ratio(comparison.judgement.pairs), comparison.judgement
        if _all_fail(comparison):
            return "Both fail on every seed."
        if judgement.result == "same" and not judgement.mended:
            same = has_same_answers(self._ending.reader.store, comparison)
            speed = (
                f", in {abs(ratio - 1):.0%} {'less' if ratio < 1 else 'more'} time" if ratio else ""
            )
            return f"{'Same' if same else 'Other'} answers{speed}."
        if not ratio or 1 / VERY_DIFFERENT < ratio < VERY_DIFFERENT:
            return ""
        slower = comparison.b if ratio > 1 else comparison.a
        return f"Run {slower.id} took {max(ratio, 1 / ratio):.1f} times the time."

    def _undecided_remark(self, comparison: Comparison) -> str:
        if not self._goes_back(comparison):
            return ""
        runs = [run.id for run in undecided_edits(self._ending.reader, comparison)]
        names = format_seeds(sorted(runs)) if len(runs) < 4 else f"{min(runs)} to {max(runs)}"
        return (
            f"Going back also drops undecided edits (run{'s' * (len(runs) > 1)} {names})."
            if runs
            else ""
        )

    def _goes_back(self, comparison: Comparison) -> bool:
        run, champion = self._run, self._plan.baseline
        is_edited = champion and (run.base_hash or run.source_hash) != champion.source_hash
        is_lost = comparison.judgement.result == "worse" and not self._ending.error
        return bool(is_lost and is_edited and self._plan.for_title)

    def _next(self, comparison: Comparison) -> str:
        judgement, title, run = comparison.judgement, self._title, self._run
        if self._ending.error:
            return _resume(self._plan, self._run.id)
        if judgement.result == "failed":
            return self._debug(judgement.new_failures[0])
        if _all_fail(comparison):
            return self._debug(judgement.pairs[0].b.seed)
        if title and title.is_taken:
            return self._after_a_win()
        if judgement.result == "better" or (title and title.claim):
            return self._again(keep=self._plan.keep) if self._plan.for_title else self._again()
        if both := self._equal_clock(comparison):
            return self._again("--both", both)
        if self._goes_back(comparison):
            return command("restore", "champion")
        if judgement.result == "worse":
            return command("compare", comparison.a.id, run.id)
        if judgement.is_decided_by_failures:
            return f"to take the fix all the same, {command('tag', run.id, 'champion')}"
        if judgement.left_out.different_inputs or judgement.left_out.repeated_inputs > len(
            judgement.pairs
        ):
            return f"make each seed give one input of its own, then {self._again()}"
        if seconds := self._seconds_to_settle(comparison):
            return self._again(*_flags("--both", self._plan.both), "--timeout", seconds)
        return f"for a fix or a clean-up, {self._again(keep=True)}"

    def _equal_clock(self, comparison: Comparison) -> str:
        """Find the marked value that explains a large difference in time, as NAME=VALUE."""
        ratio, store = time_ratio(comparison.judgement.pairs), self._ending.reader.store
        if not ratio or 1 / VERY_DIFFERENT < ratio < VERY_DIFFERENT:
            return ""
        old, new = (marked_numbers(store.source(run)) for run in (comparison.a, comparison.b))
        fitting = (
            name
            for name in new
            if old.get(name, 0) * new[name] > 0
            and math.log(new[name] / old[name]) / math.log(ratio) > 0.8
        )
        return next((f"{name}={min(old[name], new[name]):.15g}" for name in fitting), "")

    def _seconds_to_settle(self, comparison: Comparison) -> int:
        """How long a match would need to prove a gain of this size; 0 if that is too long."""
        judgement, counters = comparison.judgement, comparison.counters
        if judgement.gain <= 0 or TIME not in counters or not self._plan.is_usual:
            return 0
        pairs = len(judgement.pairs) + max(judgement.more_seeds or 0, len(judgement.pairs))
        per_pair = (counters[TIME].a or 0) + (counters[TIME].b or 0) + 0.05  # with the tools
        seconds = pairs * per_pair / self._side.bench.slots
        is_limited = judgement.rules.agreement in (0, 1)  # the inputs have run out
        return 0 if seconds > LONGEST_ADVICE or is_limited else 30 * math.ceil(seconds / 30)

    def _after_a_win(self) -> str:
        run, failures = self._run, self._side.summary.failures
        if failures:
            return self._debug(failures[0].seed)
        if entries := [name for name in run.overrides if name in run.parameters]:
            return f"set the default of {', '.join(entries)} under [tune], then {command('try')}"
        if run.overrides:
            return f"{command('restore', 'champion')} writes its values"
        return f"edit, then {command('try')}"

    def _again(self, *words: object, keep: bool = False) -> str:
        own = {n: v for n, v in self._run.overrides.items() if n not in self._plan.both}
        solver = ("--solver", self._solver) if self._solver else ()
        return command("try", *solver, *_flags("--set", own), *words, *["--keep"] * keep)

    def _debug(self, seed: int) -> str:
        return command("debug", seed, *(("--run", self._run.id) if self._run.shown_values else ()))


def how_to_resume(plan: Plan, side: Side, *, by_number: bool) -> str:
    """The advice for a run that was cut short."""
    kept, which = count(side.summary.cases, "finished case"), [side.run.id] * by_number
    return f"Run {side.run.id} keeps its {kept}; {_resume(plan, *which)} runs the rest."


def _all_fail(comparison: Comparison) -> bool:
    pairs = comparison.judgement.all_pairs
    is_played = bool(comparison.judgement.pairs)
    return is_played and not any(pair.a.accepted or pair.b.accepted for pair in pairs)


def _resume(plan: Plan, *which: int) -> str:
    against = ("--against", plan.baseline.id) if plan.baseline else ()
    words = ("try",) if plan.for_title else ("run", *against)
    return command(*words, "--resume", *which, *["--keep"] * plan.keep)


def _flags(flag: str, values: dict[str, str]) -> list[str]:
    return [word for name, value in values.items() for word in (flag, f"{name}={value}")]
