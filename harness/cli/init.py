"""Unpack and build the official tools, find the solver, write ahc.toml and play seed 0.

A pahcer config is converted. On a terminal, init asks for the objective, the scale and the time
limit; elsewhere, and with --json, it needs their options.
"""

import argparse
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from harness.cli import options
from harness.cli.printer import tell_all
from harness.cli.prompts import Prompt, answers, feature_names, one_of
from harness.cli.terminal import print_json
from harness.core.errors import HarnessError
from harness.core.formats import number, printable, table
from harness.core.records import SCORINGS, Verdict

if TYPE_CHECKING:
    from harness.init.detection import Detected, InitOptions
    from harness.init.first_case import FirstCase
    from harness.init.new_config import Keys

OBJECTIVES = ("max", "min")
PROMPTS = (
    Prompt(
        "objective", "Is a better score higher (max) or lower (min)?", "max|min", one_of(OBJECTIVES)
    ),
    Prompt(
        "scoring",
        "Does a case count by its score (absolute), against the best (relative), or by rank?",
        "absolute|relative|rank",
        one_of(SCORINGS),
    ),
    Prompt("time_limit", "What is the time limit, in seconds?", "SECONDS", options.seconds),
)


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    add = parser.add_argument
    add(
        "words",
        nargs="*",
        metavar="TOOLS | LANGUAGE",
        help="the tools' zip or folder, and a language such as cpp (default: what is here)",
    )
    add("--objective", choices=OBJECTIVES, help="whether a score should be high or low")
    add("--scoring", choices=SCORINGS, help="how the contest adds up cases")
    add("--time-limit", type=options.seconds, metavar="SECONDS", help="for a case")
    add("--features", type=feature_names, metavar="NAMES", help=options.FEATURES_HELP)
    add("--solver", type=Path, metavar="FILE", help="the solver's main file")
    add("--inputs", type=Path, metavar="DIR", help="ready-made inputs, or one problem's")
    add(
        "--pahcer",
        type=Path,
        metavar="FILE",
        help="the config to convert (default: pahcer_config.toml)",
    )
    add("--interactive", action="store_true", help="expect a tester, if the tools are not here yet")
    options.add_json(parser)
    parser.epilog = (
        "--config names the file to write.\n\nexamples:\n"
        "  ahc init tools.zip\n"
        "  ahc init tools.zip rust --objective min --scoring relative --time-limit 3\n"
        "  ahc init --config b.toml --solver b.cpp --inputs tools/inB"
    )


def execute(args: argparse.Namespace) -> int:
    """Write the config, unless there is one, and say what was found."""
    from harness.init.detection import detect
    from harness.init.first_case import play_likeliest
    from harness.init.writing import check_is_new, write_config

    chosen = _init_options(args)
    check_is_new(chosen.file)
    stated = _stated_keys(chosen, args)
    with tempfile.TemporaryDirectory(prefix="ahc-") as scratch:
        found = detect(chosen, stated, Path(scratch))
        found, first = play_likeliest(found, chosen.file, Path(scratch))
        first_line = found.first_line
    write_config(chosen.file, found.text)
    tell_all(found.warnings)
    if args.json:
        print_json(_as_json(chosen.file, found, first))
    else:
        print(printable(_report(chosen.file, found, first, first_line)))
    return 0


def _init_options(args: argparse.Namespace) -> "InitOptions":
    from harness.init.detection import InitOptions
    from harness.languages import LANGUAGES

    languages = [word for word in args.words if word in LANGUAGES]
    paths = [Path(word) for word in args.words if word not in LANGUAGES]
    for path in paths:
        if not path.exists():
            raise HarnessError(f"{path}: no such zip or folder, nor one of {', '.join(LANGUAGES)}")
    if len(languages) > 1 or len(paths) > 1:
        raise HarnessError("init takes one zip or folder, and one language; see also --solver")
    return InitOptions(
        file=args.config or InitOptions.file,
        tools=paths[0] if paths else None,
        language=languages[0] if languages else None,
        solver=args.solver,
        inputs=args.inputs,
        pahcer=args.pahcer,
        interactive=args.interactive,
    )


def _stated_keys(chosen: "InitOptions", args: argparse.Namespace) -> "Keys":
    """Take the keys that no tool gives from the options, a pahcer config, or else the user."""
    names = "features", *(prompt.key for prompt in PROMPTS)
    conversion = chosen.conversion()
    keys = conversion.settings if conversion else {}
    keys |= {name: value for name in names if (value := getattr(args, name)) is not None}
    return keys | answers([each for each in PROMPTS if each.key not in keys], may_ask=not args.json)


def _as_json(file: Path, found: "Detected", first: "FirstCase") -> object:
    return {
        "file": str(file),
        "language": found.solver.language,
        "solver": found.solver.file.as_posix(),
        "other_solvers": [path.as_posix() for path in found.other_solvers],
        "wrote_solver": found.is_starter,
        "tools": found.tools and found.tools.folder.as_posix(),
        "converted": found.converted and str(found.converted),
        "config": {key: value for key, value in found.keys.items() if key not in found.off},
        "picture": first.picture,
        "case": first.case and first.case.to_json(),
        "not_played": first.error or None,
        "warnings": list(map(str, found.warnings)),
    }


def _report(file: Path, found: "Detected", first: "FirstCase", line: str) -> str:
    keys = {key: str(value) for key, value in found.keys.items() if key not in found.off}
    tools, solver, case = found.tools, found.solver, first.case
    others = ", ".join(map(str, found.other_solvers))
    option = "" if str(file) == "ahc.toml" else f" --config {file}"
    new = ", new" if found.is_starter else ""
    rows = {
        "Converted": found.converted and f"{found.converted}, which is left as it is",
        "Tools": f"{tools.folder}/, {tools.status}" if tools else None,
        "Inputs": keys.get("generate") or keys.get("input"),
        "Tester": keys.get("tester"),
        "Scorer": keys.get("score") or (None if "tester" in keys else "none: the solver prints it"),
        "Score line": first.score_line,
        "Picture": first.picture,
        "Solver": f"{solver.file} ({solver.language}{new})",
        "Python": solver.interpreter,
        "Not taken": others and f"{others}; --solver FILE picks one",
        "Added": ", ".join(found.new_files),
    }
    if case:
        result = f"score {number(case.score)}" if case.accepted else case.message
        rows[f"Seed {case.seed}"] = f"{case.verdict} in {case.seconds:.2f} s: {result}"
    lines = [table([(name, text) for name, text in rows.items() if text], "<<"), ""]
    if not tools and not found.sample:
        lines.append("No tools were found. Unpack them as tools/ and build them with cargo; or")
        lines.append(f"delete {file} and run `ahc init TOOLS.zip`, which finds out how they work.")
    elif not case and solver.solve:
        lines.append(f"Seed {found.first_seed} was not played: {first.error}")
    elif case and not case.accepted and found.is_starter:
        lines.append(f"That is to be expected: the new {solver.file} prints no answer yet.")
    elif first.unexplained_zero:
        lines.append("If 0 is a legal score in this task, set `zero_is_wrong = false`.")
    elif case and case.verdict is Verdict.TLE:
        lines.append("Make the solver faster, or correct `time_limit` in the config.")
    elif case and not case.accepted:
        debug = f"`ahc debug {case.seed}{option}` plays the case again"
        lines.append(f"As on the judge, the solver must read stdin and write stdout; {debug}.")
    if others and not (case and case.accepted):
        lines.append(f"If {solver.file} is not your solver, delete {file} and add `--solver FILE`.")
    if found.converted and not (case and case.accepted):
        lines.append(f"{found.converted} runs as before with --config, or once {file} is deleted.")
    if line and "features" not in keys:
        lines.append(f"An input begins `{line}`; `features` in the config can name those numbers.")
    if solver.solve:
        when = "Next" if case and case.accepted else "When that is mended"
        lines.append(f"Wrote {file} for {solver.language}. {when}: `ahc try{option}`.")
    else:
        lines.append(
            f"Wrote {file}, but `ahc` knows no commands for {solver.file}: fill in `build` "
            f"(if it needs one) and `solve` there. Then: `ahc try{option}`."
        )
    return "\n".join(lines)
