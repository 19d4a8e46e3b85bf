"""Showing a session's events: a bar and the failures on a terminal, and else a line for each."""

from contextlib import closing

from harness.cli.progress import has_bar, progress_bar
from harness.cli.summary_report import mean_in_words
from harness.cli.terminal import note
from harness.core.errors import HarnessError
from harness.core.formats import count, number
from harness.core.notices import Notice, tell
from harness.play.plan import Plan
from harness.play.session import Ending, Session, open_session
from harness.play.turns import Played
from harness.scores.reader import RunReader


def play_plan(reader: RunReader, plan: Plan) -> Ending:
    """Play, and show the progress. Ctrl-C or an error ends the session in good order."""
    with open_session(reader, plan) as session:
        try:
            _follow(session, is_match=plan.baseline is not None)
        except (KeyboardInterrupt, HarnessError, OSError) as error:
            return session.end(error)
        return session.end()


def _follow(session: Session, *, is_match: bool) -> None:
    every_case, has_several = not has_bar(), is_match or len(session.sides) > 1
    with progress_bar() as show, closing(session.play()) as events:
        for event in events:
            if isinstance(event, Notice):
                tell(event)
                continue
            case, run = event.case, f"run {event.side.run.id} " if has_several else ""
            place = f"{event.done:{len(str(event.planned))}}/{event.planned}"
            standing = _standing(event, len(session.sides), has_several=has_several)
            failed = sum(side.summary.cases - side.summary.accepted for side in session.sides)
            show(
                event.done / event.planned,
                f"{place} {standing}" + f", {failed} failed" * bool(failed),
            )
            if every_case or not case.accepted:
                result = f"{case.verdict:3} {number(case.score):>12} {case.seconds:7.3f} s"
                line = f"[{place}] {run}seed {case.seed:<4} {result}  {standing}  {case.message}"
                note(line.rstrip())


def _standing(event: Played, runs: int, *, has_several: bool) -> str:
    summary = event.side.summary
    if event.difference is not None:
        difference = summary.scale.show(event.difference, signed=True)
        return f"{'best ' * (runs > 1)}difference {difference} on {count(event.pairs, 'seed')}"
    return "" if has_several else mean_in_words(summary)
