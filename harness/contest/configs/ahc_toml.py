"""Reading `ahc.toml`."""

from harness.contest.base import OUTPUT_MIB, USUAL_SCORING
from harness.contest.configs.command_contest import CommandContest
from harness.core import judge
from harness.core.command_line import PLACEHOLDER, Command, split_commands
from harness.core.config_reader import Table
from harness.core.errors import HarnessError
from harness.core.inputs import parse_feature_names
from harness.core.records import SCORINGS, Recipe
from harness.core.score_lines import SCORE_PATTERN
from harness.core.seeds import parse_seeds

FILE = "ahc.toml"
KEYS = (
    *("name", "objective", "time_limit", "memory_limit", "output_limit", "seeds"),
    *("sources", "build", "solve", "generate", "input", "score", "tester", "tools"),
    *("score_pattern", "zero_is_wrong", "negative_is_wrong", "scoring", "features"),
    *("debug_build", "visualise", "private_folder", "failure_voids", "generator_features", "tune"),
)
CASE_PLACEHOLDERS = ("python", "project", "seed", "seed04", "input")
PLACEHOLDERS = {
    "build": ("python", "project", "cache"),
    "debug_build": ("python", "project", "cache"),
    "generate": (*CASE_PLACEHOLDERS, "seed_file", "input_dir"),
    "solve": CASE_PLACEHOLDERS,
    "tester": CASE_PLACEHOLDERS,
    "score": (*CASE_PLACEHOLDERS, "output"),
    "visualise": (*CASE_PLACEHOLDERS, "output"),
}


def parse(text: str, file: str = FILE) -> CommandContest:
    """The contest that the text of an `ahc.toml` describes."""
    table = Table.from_toml(text, file)
    table.allow_only(KEYS)
    solve = _command(table, "solve")
    if solve is None:
        raise table.error("solve", "this key is missing")
    if ("generate" in table.values) == bool(table.get("input", str, "")):
        raise table.error("generate", "give either generate (a command) or input (a path)")
    if "score" in table.values and "tester" in table.values:
        raise table.error("tester", "give either score or tester, not both")
    if _names(table, "generator_features") and "generate" not in table.values:
        raise table.error("generator_features", "this key needs `generate`")
    if "=" in table.get("generator_features", str, ""):
        raise table.error("generator_features", "an expression belongs in `features`")
    _check_placeholders(table, "input", table.get("input", str, ""), ("seed", "seed04"))
    objective = table.objective("objective")
    is_named = "scoring" in table.values
    scoring = table.choice("scoring", SCORINGS) if is_named else USUAL_SCORING[objective]
    return CommandContest(
        name=table.get("name", str, "contest"),
        objective=objective,
        time_limit=table.limit("time_limit", judge.TIME_LIMIT),
        memory_limit=table.limit("memory_limit", judge.MEMORY_MIB),
        output_limit=table.limit("output_limit", OUTPUT_MIB),
        seeds=_seeds(table),
        sources=table.strings("sources"),
        tools=table.strings("tools"),
        build=tuple(_commands(table, "build")),
        solve=solve,
        generate=_command(table, "generate"),
        input=table.get("input", str, ""),
        score=_command(table, "score"),
        tester=_command(table, "tester"),
        score_pattern=table.score_pattern("score_pattern", SCORE_PATTERN),
        zero_is_wrong=table.get("zero_is_wrong", bool, True),
        tune=table.get("tune", dict, {}),
        file=file,
        scoring=scoring,
        input_numbers=_names(table, "features"),
        generator_features=_names(table, "generator_features"),
        negative_is_wrong=table.get("negative_is_wrong", bool, True),
        debug_build=tuple(_commands(table, "debug_build")),
        visualise=_command(table, "visualise"),
        private_folder=table.get("private_folder", bool, False),
        failure_voids=table.get("failure_voids", bool, scoring == "absolute"),
        recipe=Recipe(FILE, file, text),
    )


def _names(table: Table, key: str) -> tuple[str, ...]:
    return parse_feature_names(table.get(key, str, ""), table.origin(key))


def _seeds(table: Table) -> str:
    seeds = table.get("seeds", str, "0-49")
    try:
        parse_seeds(seeds)
    except HarnessError as error:
        raise table.error("seeds", str(error).removeprefix("seeds: ")) from None
    return seeds


def _commands(table: Table, key: str) -> list[Command]:
    """A string holds commands joined by `&&`; a list holds the words of one command."""
    if key not in table.values:
        return []
    if isinstance(table.values[key], list):
        commands = [Command(table.strings(key), table.origin(key))]
    else:
        commands = split_commands(table.get(key, str), table.origin(key))
    for command in commands:
        if not command.words or not command.words[0] or "\0" in "".join(command.words):
            raise table.error(key, "the command is empty or holds a NUL character")
        _check_placeholders(table, key, " ".join(command.words), PLACEHOLDERS[key])
    return commands


def _command(table: Table, key: str) -> Command | None:
    commands = _commands(table, key)
    if len(commands) > 1:
        raise table.error(key, "only build can hold several commands; use a script")
    return commands[0] if commands else None


def _check_placeholders(table: Table, key: str, text: str, known: tuple[str, ...]) -> None:
    """Refuse a placeholder of another key or tool. Other braces may be a program's own."""
    ours = {name for names in PLACEHOLDERS.values() for name in names}
    for name in PLACEHOLDER.findall(text):
        if name not in known and (name.lower() in ours or name.lower().startswith("seed")):
            choices = ", ".join(f"{{{choice}}}" for choice in known)
            raise table.error(key, f"{{{name}}} means nothing here; there are {choices}")
