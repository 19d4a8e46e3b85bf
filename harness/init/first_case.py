"""Playing the first seed under a new config, to learn the score line and the picture."""

import re
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from harness.backends.bench import open_bench
from harness.contest.configs import ahc_toml
from harness.core.errors import HarnessError
from harness.core.notices import tell
from harness.core.records import Case, CaseFiles, Verdict
from harness.core.score_lines import SCORE_PATTERN, find_score, last_line
from harness.core.text import read_stream
from harness.init import notices, probing, solvers
from harness.init.detection import Detected
from harness.languages.finding import may_replace

MOST_OTHERS = 3  # solvers that are tried after a wrong answer
ZERO = re.compile(r"0+(?:\.0*)?")


@dataclass
class FirstCase:
    """The first case, or the `error` that kept it from being played."""

    case: Case | None = None
    error: str = ""
    score_line: str | None = None
    picture: str | None = None
    unexplained_zero: bool = False  # the score was 0, and nothing else was printed


def play_likeliest(found: Detected, file: Path, scratch: Path) -> tuple[Detected, FirstCase]:
    """Play the first seed. If the answer is wrong, take a likely solver whose answer is right.

    A program that does not build, crashes or is late is kept: its owner needs to see that.
    """
    first, taken = play_first(found, file, scratch), found.solver
    if not first.case or first.case.verdict is not Verdict.WA:
        return found, first
    others = (other for other in found.other_solvers if may_replace(other, taken.file))
    for other in islice(others, MOST_OTHERS):
        try:
            solver = solvers.configure(other, taken.language)
        except HarnessError:
            continue
        if not solver.solve or solver.new_files:
            continue
        tell(notices.TryingOtherSolver(taken.file, other))
        changed = found.with_solver(solver)
        if (case := _play(changed, file, scratch).case) and case.accepted:
            changed.warnings.append(notices.TookOtherSolver(taken.file, other, first.case, file))
            return changed, replace(first, case=case, unexplained_zero=False)
    return found, first


def play_first(found: Detected, file: Path, scratch: Path) -> FirstCase:
    """Play the first seed, and set the score pattern in `found` if the tools need another."""
    if not found.sample:
        return FirstCase(error="there is no input")
    if not found.solver.solve:
        return FirstCase(error="the solver has no command yet")
    if "tester" in found.off and "tester" in found.keys:
        return FirstCase(error="the task is interactive, and its tester is not built")
    first = _play(found, file, scratch)
    files, tools = CaseFiles.under(scratch, found.first_seed), found.tools
    if not tools or not tools.programs:
        return first
    said = ""
    if "vis" in tools.programs:
        files.output.touch()
        first.picture, said = probing.try_visualiser(tools, files.input, files.output)
    scorer = "tester" if "tester" in found.keys else tools.scorer if "score" in found.keys else None
    if not scorer or "score_pattern" in found.keys:
        return first
    log = read_stream(files.log) if files.log.exists() else ""
    line = probing.find_score_line(
        log or (said if scorer == "vis" else ""), tools.source(scorer), said
    )
    if not line:
        found.warnings.append(notices.NoScoreLine(scorer))
        return first
    if line[0] != SCORE_PATTERN:
        found.keys["score_pattern"] = line[0]
        first = replace(_play(found, file, scratch), picture=first.picture)
    return replace(first, score_line=line[1])


def _play(found: Detected, file: Path, scratch: Path) -> FirstCase:
    contest = ahc_toml.parse(found.text, file.as_posix())
    try:
        with (
            open_bench(contest, jobs=1) as bench,
            closing(bench.run([found.first_seed], keep=scratch)) as cases,
        ):
            case = next(cases)
    except HarnessError as error:
        return FirstCase(error=str(error))
    files, pattern = CaseFiles.under(scratch, case.seed), contest.score_pattern
    streams = [files.log] if files.log.exists() else [files.output, files.stderr]
    printed = "\n".join(read_stream(path) for path in streams if path.exists())
    is_zero = case.verdict is Verdict.WA and ZERO.fullmatch(find_score(pattern, printed) or "")
    return FirstCase(case, unexplained_zero=bool(is_zero) and not last_line(printed, skip=pattern))
