"""Reading pahcer's result files into the store."""

from datetime import datetime
from pathlib import Path

from harness.contest.base import Contest
from harness.contest.configs import ahc_toml, pahcer
from harness.contest.loading import configured_contest, load_contest
from harness.core.command_line import portable_path
from harness.core.config_reader import Table
from harness.core.errors import HarnessError
from harness.core.locks import locked
from harness.core.records import Case, Run, Verdict
from harness.core.seeds import MAX_SEED, format_seeds
from harness.core.text import read_text
from harness.store.runs import RESULTS, Store


def import_results(path: Path | None, config: Path | None = None) -> tuple[list[int], int]:
    """The ids of the new runs, and how many were there already. A bad file imports nothing."""
    results = read_results(path, config)
    imported = []
    with Store(create=True) as store, locked(RESULTS / "import.lock"):
        known = {(run.contest, run.started, run.seeds) for run in store.runs() if not run.recipe}
        for run, cases in results:
            if (run.contest, run.started, run.seeds) not in known:
                known.add((run.contest, run.started, run.seeds))
                imported.append(store.add_run(run, cases=cases).id)
    return imported, len(results) - len(imported)


def read_results(path: Path | None, config: Path | None = None) -> list[tuple[Run, list[Case]]]:
    """The results at `path`, oldest first, as runs of the current folder's contest."""
    if path is None:
        is_pahcers = config and isinstance(configured_contest(config=config), pahcer.PahcerContest)
        file = config if config and is_pahcers else Path(pahcer.FILE)
        if not file.exists():
            raise HarnessError(f"there is no {file} here; name pahcer's out_dir instead")
        path = portable_path(pahcer.parse(read_text(file), file.as_posix()).out_dir)
    files = [path] if path.is_file() else sorted(path.rglob("result_*.json"))
    if not files:
        raise HarnessError(f"{path}: there is no result_*.json there")
    contest = (config and configured_contest(config=config)) or _contest_of(path)
    return sorted((_read(file, contest) for file in files), key=lambda pair: pair[0].start_time)


def _contest_of(path: Path) -> Contest:
    """This folder's contest. Without a config here, that of the pahcer project around `path`."""
    if not Path(ahc_toml.FILE).exists():
        for folder in Path(), path.resolve(), *path.resolve().parents:
            if (folder / pahcer.FILE).is_file():
                return pahcer.parse(read_text(folder / pahcer.FILE))
    return load_contest()


def _read(file: Path, contest: Contest) -> tuple[Run, list[Case]]:
    table = Table.from_json(read_text(file), str(file))
    stated = table.get("start_time", str)
    try:
        started = datetime.fromisoformat(stated)
        started.astimezone()  # refuses a year that the system cannot place
    except (ValueError, OverflowError):
        raise table.error("start_time", f"{stated!r} is no RFC 3339 time") from None
    cases = sorted(map(_case, table.tables("cases")), key=lambda case: case.seed)
    if not cases or len({case.seed for case in cases}) < len(cases):
        raise table.error("cases", "expected at least one case, and each seed once")
    tag = table.get("tag_name", str, "")
    run = Run(
        contest=contest.name,
        objective=contest.objective,
        seeds=format_seeds(case.seed for case in cases),
        started=started.isoformat(),
        comment=f"{table.get('comment', str, '')} {f'[{tag}]' if tag else ''}".strip(),
        state="finished",
    )
    return run, cases


def _case(table: Table) -> Case:
    """pahcer does not tell the kinds of failure apart, so each becomes a wrong answer."""
    seed, score = table.get("seed", int), table.number("score")
    if not 0 <= seed <= MAX_SEED:
        raise table.error("seed", f"{seed} is not from 0 to {MAX_SEED}")
    message = table.get("error_message", str, "")
    seconds = table.number("execution_time")
    if score and not message:
        return Case(seed, Verdict.AC, score, seconds)
    return Case(seed, Verdict.WA, 0, seconds, message=message or "the score is 0")
