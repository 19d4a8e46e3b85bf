"""Write docs/commands.md from the parsers and `json_fields`: `python -m tools.reference`."""

import argparse
import re
from collections import Counter
from pathlib import Path

from harness.cli.dispatch import COMMANDS, GROUPS, parser_of
from harness.cli.options import RUN_HELP
from tools import json_fields

PAGE = Path(__file__).parent.parent / "docs" / "commands.md"
SHARED_BY = 3  # an option that this many commands have is described once
LIKE = {"run": "try"}  # a command that is described by how it differs from another
INTRODUCTION = f"""\
# Commands

`python -m tools.reference` writes this page. Results go to stdout, as text or [JSON](#json), and
progress and errors to stderr. The exit code is 0, 1 if a case failed, 2 for an error, or 130 after
Ctrl-C. A run is {RUN_HELP}."""

Option = tuple[str, str]  # how it is typed, and its help


def reference() -> str:
    """Return the text of the page."""
    options = {name: options_of(parser_of(name)) for name in COMMANDS}
    counts = Counter(option for each in options.values() for option in each)
    shared = [option for option, n in counts.items() if n >= SHARED_BY and option[0][0] == "-"]
    index = [
        (title, ", ".join(f"[`{name}`](#ahc-{name})" for name in group))
        for title, group in GROUPS.items()
    ]
    parts = [INTRODUCTION, _table(("When", "Commands"), index)]
    parts += ["## Shared options", _option_table(shared)]
    for name, own in options.items():
        parser = parser_of(name)
        remark, examples = re.split(r"examples?:\n", parser.epilog or "")
        if like := LIKE.get(name):
            elsewhere = options[like]
            lacking = _flags([option for option in elsewhere if option not in own])
            also = f"The options of [`ahc {like}`](#ahc-{like})", f"except {lacking}"
        else:
            elsewhere = shared
            also = "[Shared](#shared-options)", _flags([each for each in own if each in shared])
        parts += [
            f"## `ahc {name}`",
            " ".join(f"{parser.description or ''} {remark}".split()),
            "```sh\n" + "\n".join(map(str.strip, examples.splitlines())) + "\n```",
            _option_table([option for option in own if option not in elsewhere], also),
        ]
    fields = [(f"`{name}`", text) for name, text in json_fields.COMMANDS.items()]
    fields += [(f"*{name}*", text) for name, text in json_fields.PARTS.items()]
    parts += ["## JSON", json_fields.NOTATION, _table(("Object", "Fields"), fields)]
    return "\n\n".join(filter(None, parts)) + "\n"


def options_of(parser: argparse.ArgumentParser) -> list[Option]:
    """List a parser's arguments. argparse's own layout differs between versions of Python."""
    found = []
    for action in parser._actions:
        if action.help and action.help != argparse.SUPPRESS and action.dest != "help":
            value = str(action.metavar or "|".join(action.choices or ()) or action.dest.upper())
            forms = {"0": "", "?": f"[{value}]", "*": f"[{value}...]", "+": f"{value}..."}
            typed = f"{', '.join(action.option_strings)} {forms.get(str(action.nargs), value)}"
            found.append((typed.strip(), action.help.replace(RUN_HELP, "a run")))
    return found


def _flags(options: list[Option]) -> str:
    return ", ".join(f"`{typed[typed.index('--') :].split()[0]}`" for typed, _ in options)


def _option_table(options: list[Option], *more: tuple[str, str]) -> str:
    rows = [(f"`{typed}`", text.replace("<", "\\<")) for typed, text in options]
    return _table(("Argument", "Meaning"), [*rows, *more])


def _table(heading: tuple[str, str], rows: list[tuple[str, str]]) -> str:
    lines = ([cell.replace("|", "\\|") for cell in row] for row in [heading, ("---",) * 2, *rows])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
