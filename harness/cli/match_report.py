"""What a match prints: a few rows, and a last line with the result and the next command."""

from collections.abc import Callable
from pathlib import Path

from harness.cli.summary_report import COUNTERS, mean_in_words, summary_rows
from harness.cli.wording import command
from harness.cli.wording.match import LastLine
from harness.cli.wording.phrases import finding, size
from harness.comparing.comparison import Comparison
from harness.comparing.counters import TIME, CounterChange
from harness.core.formats import number, table
from harness.core.records import Run
from harness.play.plan import Plan
from harness.play.session import Ending

MOST_ROWS = 9


class MatchReport:
    """The report is about the best of the sides."""

    def __init__(self, plan: Plan, ending: Ending, solver: Path | None) -> None:
        self._ending = ending
        self._ranked = sorted(
            ending.comparisons, key=lambda c: (c.judgement.result == "failed", -c.judgement.gain)
        )
        best = ending.title.run if ending.title else self._ranked[0].b if self._ranked else None
        self._side = next(s for s in ending.sides if not best or s.run.id == best.id)
        self._run = self._side.run
        self._comparison = next((c for c in self._ranked if c.b.id == self._run.id), None)
        self.last_line = str(LastLine(plan, ending, self._side, self._comparison, solver))

    def rows(self) -> str:
        """The lines before the last."""
        if len(self._ending.sides) == 1:
            return table(self._rows_of_one()[:MOST_ROWS], "<<")
        rows = [
            (
                f"Run {c.b.id}",
                _values(c.b),
                c.judgement.result.upper(),
                finding(c.judgement, c.a.id),
            )
            for c in self._ranked
        ] or [
            (f"Run {side.run.id}", _values(side.run), "", mean_in_words(side.summary))
            for side in self._ending.sides
        ]
        if len(rows) > MOST_ROWS:
            more = f"{command('list')} has {len(rows) - MOST_ROWS + 1} more"
            rows[MOST_ROWS - 1 :] = [("...", "", "", more)]
        return table(rows, "<<<<")

    def _rows_of_one(self) -> list[tuple[str, str]]:
        run, summary, comparison = self._run, self._side.summary, self._comparison
        known = dict(summary_rows(summary))
        rows = [(f"Run {run.id}", f"{run.comment} {_values(run)}")]
        rows += [(name, known[name]) for name in ("Accepted", "Longest time") if name in known]
        rows += [(f"Seed {c.seed}", f"{c.verdict}: {c.message}") for c in summary.failures[:1]]
        if not comparison:
            names = "Mean", "Scale", "Worst seeds", COUNTERS
            return rows + [(name, known[name]) for name in names if name in known]
        judgement = comparison.judgement
        rows.append(
            _beside("Mean", CounterChange(*judgement.means), comparison, judgement.scale.show)
        )
        rows.append(
            ("Wins, ties, losses", f"{judgement.wins}, {judgement.ties}, {judgement.losses}")
        )
        if judgement.rules.agreement and judgement.on_new_seeds.pairs:
            rows.append(("On new seeds", size(judgement.on_new_seeds)))
        counters = sorted(comparison.counters.items(), key=lambda item: item[0] != TIME)
        return rows + [_beside(name, each, comparison) for name, each in counters]


def _beside(
    name: str, means: CounterChange, comparison: Comparison, show: Callable[[float], str] = number
) -> tuple[str, str]:
    a, b = ("-" if mean is None else show(mean) for mean in (means.a, means.b))
    change = "" if means.change is None else f" ({means.change:+.1%})"
    return name, f"{b}; run {comparison.a.id} had {a}{change}"


def _values(run: Run) -> str:
    return " ".join(run.shown_values)
