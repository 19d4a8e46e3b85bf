"""Learning how the tools are called and what they print, by trying them and reading them."""

import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path

from harness.backends.local import LocalBackend
from harness.backends.scheduler import Request, Scheduler
from harness.contest.cases.generator_table import generator_features
from harness.contest.configs import ahc_toml
from harness.contest.project_copy import PICTURES
from harness.core.errors import HarnessError
from harness.core.inputs import MOST_NUMBERS, SKIP, input_hash
from harness.core.records import CaseFiles
from harness.core.score_lines import NUMBER, SCORE_PATTERN, find_score, parse_number, plain
from harness.core.text import read_stream
from harness.init.new_config import Keys, command, render
from harness.init.official_tools import Tools

GENERATOR_STYLES = (("{seed_file}", "--dir={input_dir}"), (), ("{seed_file}",), ("{seed}",))
VERBOSE = "--verbose"
FEATURE_SEEDS = 20  # so that no feature equals a number of the input by chance
TESTER_STYLES = ((), ("{input}",))
LEAVE_MARK = "import sys; open(sys.argv[1], 'w')"
LABELLED = re.compile(rf"^[ \t]*([A-Za-z][\w ]{{0,40}}?) *([=:]) *{NUMBER}[ \t]*$", re.MULTILINE)
BARE = rf"^\s*(?P<score>{NUMBER})\s*$"
PRINTS = re.compile(r'println!\(\s*"([^"\n]*)"\s*(?:,\s*([\w.]*))?')


def made_inputs(keys: Keys, seeds: Iterable[int], scratch: Path) -> list[Path]:
    """Make the inputs that a config with these keys gives."""
    contest = ahc_toml.parse(render(keys | {"solve": "unused"}))
    with closing(LocalBackend(Path().resolve(), scratch / "builds", 1, [])) as backend:
        scheduler = Scheduler(backend)
        solver = scheduler.add(contest, None)
        requests = (Request(solver, {}, seed, scratch, input_only=True) for seed in seeds)
        return [CaseFiles.under(scratch, case.seed).input for _, case in scheduler.play(requests)]


def find_generator(tools: Tools, scratch: Path, problem: Sequence[str] = ()) -> str | None:
    """Find a call of `gen` that gives two seeds different inputs, unlike a usage message.

    `problem` holds the letter for a generator that serves several, as in `gen SEEDS A`.
    """
    styles = [style for style in GENERATOR_STYLES if not problem or "{seed_file}" in style]
    for style in styles:
        generate = command([tools.word("gen"), *style[:1], *problem, *style[1:]])
        with suppress(HarnessError):
            inputs = made_inputs({"generate": generate}, (0, 1), scratch)
            if len({input_hash(path.read_bytes()) for path in inputs}) == len(inputs):
                return generate
    return None


def makes_input(generate: str, given: Path, scratch: Path) -> bool:
    """Tell whether the generator's seed 0 is the `given` file."""
    (made,) = made_inputs({"generate": generate}, [0], scratch)
    return input_hash(given.read_bytes()) == input_hash(made.read_bytes())


def find_features(
    tools: Tools, scratch: Path, problem: Sequence[str] = ()
) -> tuple[list[str], list[str]]:
    """Ask `gen --verbose` for the features' names.

    Return those of the numbers on an input's first line, in order, and those that are not there.
    """
    seeds, folder = scratch / "seeds.txt", scratch / "verbose"
    seeds.write_text("".join(f"{seed}\n" for seed in range(FEATURE_SEEDS)))
    done, _ = tools.run("gen", seeds, *problem, f"--dir={folder}", VERBOSE)
    rows, inputs = generator_features(done.stdout), sorted(folder.glob("*.txt"))
    if done.failure or not len(rows) == len(inputs) == FEATURE_SEEDS:
        return [], []
    lines = (read_stream(path).partition("\n")[0].split()[:MOST_NUMBERS] for path in inputs)
    columns = [list(map(parse_number, column)) for column in zip(*lines, strict=False)]
    leading, derived = [SKIP] * len(columns), []
    for name in rows[0]:
        values = [row.get(name) for row in rows]
        if name.isidentifier() and name != SKIP and None not in values:
            places = [i for i, each in enumerate(columns) if each == values and leading[i] == SKIP]
            if places:
                leading[places[0]] = name
            else:
                derived.append(name)
    while leading[-1:] == [SKIP]:
        leading.pop()
    return leading, derived


def find_tester(tools: Tools, sample: Path, scratch: Path) -> str:
    """Find a call of `tester` in which it starts the program that it is given."""
    mark = scratch / "started"
    for style in TESTER_STYLES:
        before = [sample] if style else []
        solver = sys.executable, "-ISc", LEAVE_MARK, mark
        done, _ = tools.run("tester", *before, *solver, stdin=sample)
        if mark.exists():
            return command([tools.word("tester"), *style])
    raise HarnessError(
        f"{tools.word('tester')} started no solver, as `tester SOLVER < INPUT` or as "
        f"`tester INPUT SOLVER`; it said: {' '.join(done.printed.split())[:200]}"
    )


def find_score_line(printed: str, source: str, other: str) -> tuple[str, str] | None:
    """Return a pattern for the score, and a description of its line.

    `printed` is the scorer's output for a case. A wrong answer may get no score line, so the
    scorer's `source` is searched next, and then the output of an `other` tool.
    """
    formats = PRINTS.findall(source)
    would_print = "\n".join(re.sub(r"\{[^}]*\}", "1", text) for text, _ in formats)
    texts = plain(printed), would_print, plain(other)
    if any(find_score(SCORE_PATTERN, text) for text in texts[:2]):
        return SCORE_PATTERN, "Score = N"
    for text in texts:
        labels = [found for found in LABELLED.findall(text) if _likeness(found[0])]
        if labels:
            label, sign = max(labels, key=lambda found: _likeness(found[0]))
            pattern = rf"^\s*{label}\s*{sign}\s*(?P<score>\S+)"
            return pattern, f"{label}{' =' if sign == '=' else ':'} N"
    prints_bare = any(text == "{}" and _likeness(value) for text, value in formats)
    if prints_bare or find_score(BARE, printed):
        return r"^\s*(?P<score>-?[\d.]+)\s*$", "a bare number"
    return None


def _likeness(label: str) -> int:
    """Rate how likely the label names the score; 0 means not at all."""
    words = label.lower()
    return 4 * ("score" in words) + 2 * ("total" in words) + bool(re.search("cost|point", words))


def try_visualiser(tools: Tools, sample: Path, output: Path) -> tuple[str | None, str]:
    """Run `vis`. Return the name of its picture, and what it prints."""
    done, left = tools.run("vis", sample, output)
    named = re.findall(r'"([\w.]+)"', tools.source("vis"))  # for a wrong answer it may write none
    return next((name for name in [*left, *named] if name.endswith(PICTURES)), None), done.printed
