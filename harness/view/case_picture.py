"""`ahc show`: the picture of one stored case, by its contest's viewer or visualiser."""

from contextlib import closing
from pathlib import Path
from typing import Any

from harness.contest.loading import viewer_of
from harness.contest.viewer import NothingToDraw
from harness.core.errors import HarnessError
from harness.core.notices import tell
from harness.core.records import Case, Run
from harness.core.seeds import parse_seeds
from harness.scores.notices import SeedMeant
from harness.scores.reader import RunReader
from harness.scores.seed_choice import pick_cases
from harness.view.earlier_turns import find_turns, remark
from harness.view.notices import TurnDrawn
from harness.view.visualiser import CACHE, VisualiserRunner, kept_files

WORDS = ("worst", "best", "slowest", "failed")


def draw_case(
    reader: RunReader, name: str, run_name: str | None, out: Path | None, turn: int | None = None
) -> dict[str, Any]:
    """Draw the seed `name`, of the named run or the last that has it, and say what was drawn."""
    store = reader.store
    named = store.find(run_name or "last")
    if name in WORDS:
        run, case = named, _extreme_case(reader, named, name)
    else:
        alike = [run for run in store.runs() if run.contest.lower() == named.contest.lower()]
        run, case = _case_of_seed(reader, [named] if run_name else alike[::-1], name)
    try:
        path, figures = (
            _draw(reader, run, case, out)
            if turn is None
            else _draw_turn(reader, run, case, out, turn)
        )
    except NothingToDraw as error:
        place = f"seed {case.seed} of run {run.id} ({case.verdict})"
        of_turn = "" if turn is None else f" of turn {turn}"
        raise HarnessError(f"{place} has no picture{of_turn}: {error}") from None
    if name in ("worst", "best", "slowest"):
        tell(SeedMeant(name, run.id, case, reader.scale(run)))
    where = {"path": str(path), "run": run.id, "seed": case.seed, "verdict": case.verdict}
    scaled = {"scoring": reader.scoring_of(run), "scaled": reader.scale(run).value(case)}
    return where | {"score": case.score, **scaled, **figures}


def _draw(reader: RunReader, run: Run, case: Case, out: Path | None) -> tuple[Path, dict[str, Any]]:
    if viewer := viewer_of(run):
        verdict = "" if case.accepted else f" ({case.verdict})"
        title = f"Seed {case.seed}{verdict}, run {run.id}: {run.comment}".removesuffix(": ")
        path = out or reader.store.run_folder(run.id) / f"plan-{case.seed:04}.png"
        return path, viewer.draw(kept_files(reader.store, run, case.seed), title, path)
    with closing(VisualiserRunner()) as visualiser_runner:
        picture = visualiser_runner.picture(reader, run, case.seed)
    suffix = picture.path.suffix
    if out is None:
        if not picture.path.is_file():
            raise HarnessError(f"{picture.path.parent}: cannot write there; add --out FILE{suffix}")
        return picture.path, {}
    return _write(out, picture.content, suffix), {}


def _draw_turn(
    reader: RunReader, run: Run, case: Case, out: Path | None, turn: int
) -> tuple[Path, dict[str, Any]]:
    if viewer_of(run):
        raise NothingToDraw("the replay in `ahc serve` and `ahc report` shows every turn")
    with closing(VisualiserRunner()) as visualiser_runner:
        visualised = visualiser_runner.case(reader, run, case.seed)
        turns = find_turns(visualised, visualiser_runner.accepted_cases(reader, run, case.seed), {})
        drawing = turns.draw(turn)
    name = f"turn-{turn}-of-{case.seed:04}{drawing.suffix}"
    path = out or reader.store.run_folder(run.id) / CACHE / name
    _write(path, drawing.content, drawing.suffix)
    tell(TurnDrawn(turn, turns, remark(drawing)))
    return path, {"turn": turn, "turns": turns.last if turns.is_counted else None}


def _write(out: Path, content: bytes, suffix: str) -> Path:
    if out.suffix.lower() != suffix:
        raise HarnessError(f"{out}: the name must end in {suffix}, as the visualiser's file does")
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(content)
    return out


def _extreme_case(reader: RunReader, run: Run, name: str) -> Case:
    """Find the case that one of `WORDS` names."""
    reader.check_features("--where", reader.where.names, [run])
    cases, scale = reader.selected(reader.cases(run)), reader.scale(run)
    if not (choices := pick_cases(name, cases, scale)):
        kind = {"failed": "failed", "best": "accepted"}.get(name, "finished")
        among = f" with {reader.where}" if reader.where else ""
        raise HarnessError(f"run {run.id} has no {kind} case{among}")
    for case in choices if name != "slowest" else ():
        scale.check(case)
    return choices[0]


def _case_of_seed(reader: RunReader, runs: list[Run], name: str) -> tuple[Run, Case]:
    """The seed's case in the first of the runs that has one."""
    if not name.isdecimal():
        raise HarnessError(
            f"SEED must be one seed, `worst`, `best`, `slowest` or `failed`, not {name!r}"
        )
    if reader.where:
        raise HarnessError(
            "--where is for `worst`, `best`, `slowest` and `failed`, not for a given seed"
        )
    (seed,) = parse_seeds(name)
    for run in runs:
        if any(key[0] == seed for key in reader.table(run).keys):
            return run, next(case for case in reader.cases(run) if case.seed == seed)
    nowhere = f"run {runs[0].id} has no" if len(runs) == 1 else "no run has a"
    raise HarnessError(f"{nowhere} case for seed {seed}; try `ahc --seeds {seed}`")
