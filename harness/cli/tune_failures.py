"""A tuning's failed cases, and the commands that repeat them."""

from dataclasses import asdict
from typing import Any

from harness.cli.wording import command
from harness.contest.space import format_value
from harness.core.formats import count, table
from harness.tune.failures import Failure
from harness.tune.result import TuneResult

MOST_SHOWN = 5


def failures_json(result: TuneResult, options: list[str]) -> list[dict[str, Any]]:
    """List the failures as `--json` gives them."""
    return [
        asdict(each) | {"command": _debug(result, each, options).strip("`")}
        for each in result.failures
    ]


def failures_table(result: TuneResult) -> str:
    """Show the newest failures."""
    rows = [("Failed", "Seed", "Verdict", "Values")]
    for each in result.failures[-MOST_SHOWN:]:
        values = (f"{name}={format_value(value)}" for name, value in each.parameters.items())
        rows.append((_who(each), str(each.seed), each.verdict, " ".join(values)))
    return table(rows, "<><<") if result.failures else ""


def last_failure(result: TuneResult, options: list[str]) -> str:
    """Name the winner's last failure, or else the last of all, for the end of the last line."""
    if not (failures := result.failures):
        return ""
    winner = result.validation and result.validation.final.parameters
    shown = max(reversed(failures), key=lambda each: (each.parameters == winner, each.is_of_seed))
    message = " ".join(shown.message.split())
    outcome = f"{shown.verdict} on seed {shown.seed}" + (f" ({message})" if message else "")
    return (
        f"{count(len(failures), 'case')} failed; {_who(shown)} got {outcome}. "
        f"To repeat it: {_debug(result, shown, options)}"
    )


def _who(failure: Failure) -> str:
    return f"the {failure.side}" if failure.trial is None else f"trial {failure.trial}"


def _debug(result: TuneResult, failure: Failure, options: list[str]) -> str:
    """`--set` would take a text with a comma for several values."""
    variables, words = result.study.target.environment(failure.parameters), list[str]()
    for name, value in failure.parameters.items():
        text = format_value(value)
        words += "--env" if "," in text and name in variables else "--set", f"{name}={text}"
    return command("debug", failure.seed, *words, *options)
