"""The results store: runs, cases and source snapshots in `results/runs.db`."""

import json
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import lru_cache
from operator import itemgetter
from pathlib import Path
from typing import Any, Self

from harness.core.errors import HarnessError
from harness.core.inputs import input_hash
from harness.core.notices import tell
from harness.core.records import (
    CHAMPION,
    Case,
    CaseFiles,
    MatchRecord,
    Run,
    RunState,
    Verdict,
)
from harness.core.seeds import format_seeds
from harness.core.snapshot import Snapshot
from harness.store import encoding, git, notices
from harness.store.database import Database
from harness.store.encoding import (
    BY_SEED,
    CASE_COLUMNS,
    JSON_COLUMNS,
    RUN_COLUMNS,
    TABLE,
    parse_data,
)
from harness.store.rescored import Rescored
from harness.store.run_table import Key, Keys, RunTable
from harness.store.shared_inputs import share

RESULTS = Path("results")
LAST = re.compile(r"last(?:~([0-9]{1,9}))?")
TAG = re.compile(r"(?![0-9]+\Z|last\Z|-)[^\s~]{1,64}")
SAMPLE = 20  # cases of each run
REPLAYS = "replays"


class Store:
    """The runs kept in one results folder. Use it in a `with` block, from one thread."""

    def __init__(
        self,
        folder: Path = RESULTS,
        *,
        create: bool = False,
        contest: str | None = None,
        usual_contest: Callable[[], str | None] = lambda: None,
    ) -> None:
        """Open the store. Without `create`, a missing one reads as empty and nothing is written.

        With `contest`, `runs()` and `last` mean that contest's runs alone. Otherwise `champion`
        is that of `usual_contest`, or else of the last run's.
        """
        self.folder, self.path, self.contest = folder, folder / "runs.db", contest
        self._usual_contest = usual_contest
        self._keys: dict[str, Keys] = {}
        git.ignore_store(folder)
        self._db = Database(self.path, create=False)
        if create:
            self.create()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, *__: object) -> None:
        with closing(self):
            if isinstance(error, ValueError | TypeError | LookupError):  # as damaged values cause
                self._db.check()

    def close(self) -> None:
        """Close the database, and copy it if it has changed."""
        git.ignore_store(self.folder)  # the command may have made the folder
        self._db.close()

    def create(self) -> None:
        """Get ready to add runs: make the store on disk, if it is not there."""
        if not self._db.is_on_disk:
            self._db.close()
            git.make_ignored(self.folder)
            self._db = Database(self.path, create=True)
        self._db.prepare_to_write()

    def warn_of_missing_runs(self) -> None:
        """Tell if there are folders of runs that the database has never held."""
        if (newest := self._newest_folder("runs")) > (known := self._last_id()):
            tell(notices.RunsMissing(known, newest))

    @property
    def rescored(self) -> Rescored:
        """Which scorer each run's scores are from."""
        return Rescored(self._db)

    def runs(self) -> list[Run]:
        """Every run, oldest first."""
        return [run for run in self.all_runs() if self.contest in (None, run.contest)]

    def all_runs(self) -> list[Run]:
        """Every run of every contest, oldest first."""
        runs = (run for run in encoding.read_sides(self._db).values() if not run.replay)
        return sorted(runs, key=lambda run: run.start_time)

    def matches(self) -> list[MatchRecord]:
        """Every match of every contest, oldest first."""
        return encoding.read_matches(self._db)

    def save_match(self, match: MatchRecord) -> MatchRecord:
        """Commit a match, and return it with its id, which is 0 for a new one."""
        row = encoding.match_row(match)
        with self._db.transaction() as db:
            saved = db.execute("REPLACE INTO matches VALUES (?, ?, ?, ?, ?)", row)
        return replace(match, id=saved.lastrowid or 0)

    def known_failures(self, contest: str) -> list[int]:
        """The seeds on which any version has failed, the most telling first.

        Each run gives one in turn, beginning with those that failed least: a broken version, which
        fails everywhere, must not crowd out a rare crash.
        """
        query = """SELECT seed FROM failures WHERE contest = ? ORDER BY
                   row_number() OVER (PARTITION BY run ORDER BY seed < 0, seed),
                   count(*) OVER (PARTITION BY run), run DESC"""
        return list(dict.fromkeys(seed % 2**64 for (seed,) in self._db.rows(query, contest)))

    def add_failure(self, contest: str, seed: int, run_id: int = 0) -> None:
        """Remember a seed that failed outside a stored run."""
        row = contest, encoding.signed(seed), run_id
        with self._db.transaction() as db:
            db.execute("INSERT OR IGNORE INTO failures VALUES (?, ?, ?)", row)

    def find(self, name: str | int = "last") -> Run:
        """The run with this number or tag, or `last`, or `last~N`: the Nth before the last."""
        runs, back = self.runs(), LAST.fullmatch(str(name))
        if back and int(back[1] or 0) < len(runs):
            return runs[-1 - int(back[1] or 0)]
        if name == CHAMPION and runs:
            return self._champion(runs)
        for run in self.all_runs():
            if str(run.id) == str(name).lstrip("0") or name in run.tags:
                return run
        if not runs:
            place = f"of {self.contest} in {self.folder}" if self.contest else f"in {self.folder}"
            raise HarnessError(f"there are no runs {place} yet; try `ahc --seeds 0-9`")
        raise HarnessError(
            f"no run {name!r}; give a number or a tag from `ahc list`, `last` or `last~1`"
        )

    def _champion(self, runs: list[Run]) -> Run:
        """Find the champion of the store's contest, or else of the folder's or the last run's."""
        contest, champions = runs[-1].contest, [run for run in runs if CHAMPION in run.tags]
        if any(run.contest != contest for run in runs):
            contest = self._usual_contest() or contest
        if ours := [run for run in champions if run.contest == contest]:
            return ours[0]
        if len(champions) == 1:
            tell(notices.ChampionOfAnother(contest, champions[0]))
            return champions[0]
        raise HarnessError(
            f"{contest} has no champion yet; `ahc try` or `ahc tag RUN champion` makes one"
        )

    def cases(self, run_id: int) -> list[Case]:
        """A run's finished cases, by seed."""
        return list(self.iter_cases(run_id))

    def iter_cases(self, run_id: int) -> Iterator[Case]:
        """The same as `cases`, one at a time."""
        for columns in self.case_columns(run_id):
            columns["verdict"] = list(map(Verdict, columns["verdict"]))
            columns["data"] = parse_data(columns["data"])
            yield from map(Case, *columns.values())

    def case_columns(self, run_id: int) -> Iterator[dict[str, Sequence[Any]]]:
        """Yield a run's cases in batches, with a column for each field. `data` is JSON text."""
        query = f"SELECT {', '.join(CASE_COLUMNS)} FROM cases {BY_SEED}"
        ((lacking,),) = self._db.rows("SELECT total(case_count) FROM runs WHERE id = ?", run_id)
        for rows in self._db.batches(query, run_id):
            lacking -= len(rows)
            columns: dict[str, Sequence[Any]]
            columns = dict(zip(CASE_COLUMNS, zip(*rows, strict=True), strict=True))
            if columns["seed"][-1] < 0:
                columns["seed"] = [seed % 2**64 for seed in columns["seed"]]
            yield columns
        if lacking > 0:
            self._db.check()

    def table(self, run_id: int) -> RunTable:
        """The run's cases as columns. Runs of the same inputs share one list of keys."""
        packed = self._db.rows("SELECT keys, scores, seconds FROM sheets WHERE run = ?", run_id)
        keys, scores, seconds = packed[0] if packed else encoding.pack(self._db.rows(TABLE, run_id))
        if keys not in self._keys:
            self._keys[keys] = Keys((seed, name) for seed, name in json.loads(keys))
        return RunTable(self._keys[keys], json.loads(scores), json.loads(seconds))

    def runs_with_saved_tables(self) -> set[int]:
        """List the runs whose table is saved. A finished baseline loses it when it gains a case."""
        return {run_id for (run_id,) in self._db.rows("SELECT run FROM sheets")}

    def data(self, run_id: int, keys: Sequence[Key]) -> list[dict[str, float | str]]:
        """The `data` of these cases of a run."""
        rows = self._db.rows("SELECT seed, data FROM cases WHERE run = ?", run_id)
        seeds = [row[0] % 2**64 for row in rows]
        by_seed = dict(zip(seeds, parse_data(map(itemgetter(1), rows)), strict=True))
        return [by_seed.get(seed, {}) for seed, _ in keys]

    def data_names(self, run: Run) -> set[str]:
        """Every name in the `data` of a run's cases."""
        ((texts,),) = self._db.rows("SELECT group_concat(data) FROM cases WHERE run = ?", run.key)
        return set[str]().union(*parse_data([texts or ""]))

    def has_data(self, run: Run, name: str, *, as_text: bool = False) -> bool:
        """Whether a case of the run has a value for `name` in its `data`; or a text for it."""
        start = json.dumps({name: ""})[1 : -2 if as_text else -3]  # spares parsing the other cases
        query = "SELECT data FROM cases WHERE run = ? AND instr(data, ?)"
        return any(name in json.loads(data) for (data,) in self._db.query(query, run.key, start))

    def usual_data_names(self, runs: Sequence[Run]) -> list[str]:
        """The names in the `data` of a few cases of each run, for a message to suggest."""
        query = f"SELECT data FROM cases WHERE run = ? AND data != '{{}}' LIMIT {SAMPLE}"
        rows = [row for run in reversed(runs) for row in self._db.rows(query, run.key)]
        return list(
            dict.fromkeys(name for data in parse_data(map(itemgetter(0), rows)) for name in data)
        )

    def input_heads(self) -> dict[str, str]:
        """The first words of each known input, by its hash."""
        return dict(self._db.rows("SELECT hash, head FROM inputs"))

    def source(self, run: Run) -> Snapshot:
        """The source that `run` ran; empty for an imported run."""
        query = """SELECT path, executable, content FROM sources JOIN blobs ON blob = hash
                   WHERE source_hash = ? ORDER BY path"""
        rows = list(self._db.query(query, run.source_hash))
        source = Snapshot(
            {path: content for path, _, content in rows},
            frozenset(path for path, executable, _ in rows if executable),
        )
        if run.source_hash and source.hash != run.source_hash:
            self._db.check()
        return source

    def holds(self, content: bytes) -> bool:
        """Whether some run's source has a file with this content."""
        return any(
            self._db.query("SELECT 1 FROM blobs WHERE hash = ?", encoding.blob_hash(content))
        )

    def run_folder(self, run_id: int) -> Path:
        """The folder for a run's files and pictures."""
        return _run_folder(self.folder, run_id)

    def case_files(self, run_id: int, seed: int) -> CaseFiles:
        """The paths of one case's input, output and stderr."""
        return CaseFiles.under(self.run_folder(run_id), seed)

    def run_lock(self, run_id: int) -> Path:
        """The lock that a run holds while it is going."""
        return self.run_folder(run_id) / ".lock"

    def add_run(
        self,
        run: Run,
        source: Snapshot | None = None,
        cases: Iterable[Case] = (),
        base: Snapshot | None = None,
        *,
        as_replay: bool = False,
    ) -> Run:
        """Commit a new run with its source and any cases, and return it with its id.

        `base` is the source before `--set` changed it. A replay keeps the id of `run`.
        """
        hashes = source.hash if source else None, base.hash if base else None
        run = replace(run, source_hash=hashes[0], base_hash=hashes[1], tags=())
        values = vars(run) | {
            key: json.dumps(getattr(run, key), default=vars) for key in JSON_COLUMNS
        }
        values |= {"id": None, "comment": encoding.storable(run.comment), "replay_of": None}
        columns = [*RUN_COLUMNS, "replay_of"]
        marks = ", ".join(f":{column}" for column in columns)
        with self._db.transaction() as db:
            if as_replay:
                values["replay_of"] = run.id
                (lowest,) = db.execute("SELECT min(id) FROM runs").fetchone()
                values["id"] = min(lowest, -self._newest_folder(REPLAYS)) - 1
            else:  # never over the folder of a run that the database has lost
                values["id"] = max(self._last_id(), self._newest_folder("runs")) + 1
            insert = f"INSERT INTO runs ({', '.join(columns)}) VALUES ({marks})"
            key = db.execute(insert, values).lastrowid or 0
            run = replace(run, replay=key) if as_replay else replace(run, id=key)
            for each in filter(None, (source, base)):
                encoding.insert_source(db, each)
            for case in (cases := list(cases)):
                encoding.insert_case(db, run.id, case)
            if cases:
                encoding.save_table(db, run.id)
        return run

    def add_case(self, run_id: int, case: Case) -> None:
        """Commit one finished case, and share its kept input with the other runs that have it."""
        path, content = self.case_files(run_id, case.seed).input, None
        with suppress(FileNotFoundError, NotADirectoryError, IsADirectoryError):
            content = path.read_bytes()
        if content is not None and not case.input_hash:
            case = replace(case, input_hash=input_hash(content))
        with self._db.transaction() as db:
            if content is not None:
                encoding.insert_input(db, case.input_hash, content)
            encoding.insert_case(db, run_id, case)
        if content is not None:
            share(self.folder, path, content, case.input_hash)

    def set_state(self, run: Run, state: RunState) -> Run:
        """Commit how a run ended."""
        with self._db.transaction() as db:
            db.execute("UPDATE runs SET state = ? WHERE id = ?", (state, run.key))
            encoding.save_table(db, run.key)
        return replace(run, state=state)

    def set_seeds(self, run: Run, seeds: Iterable[int]) -> Run:
        """Commit the seeds that a run is to play, as its match adds to them."""
        run = replace(run, seeds=format_seeds(seeds))
        with self._db.transaction() as db:
            db.execute("UPDATE runs SET seeds = ? WHERE id = ?", (run.seeds, run.key))
        return run

    def set_comment(self, run: Run, comment: str) -> Run:
        """Replace a run's comment."""
        with self._db.transaction() as db:
            db.execute(
                "UPDATE runs SET comment = ? WHERE id = ?", (encoding.storable(comment), run.id)
            )
        return self.find(run.id)

    def add_tag(self, run: Run, name: str, *, move: bool = False) -> Run:
        """Give a run a name. One that another run has is taken from it only with `move`.

        `champion` always moves, and only among the runs of one contest.
        """
        if name == CHAMPION and run.unranked:
            raise HarnessError(f"run {run.id} is unranked, so it cannot be the champion")
        if not TAG.fullmatch(name) or not name.isprintable():
            raise HarnessError(
                f"{name!r:.70} cannot be a tag: a tag has up to 64 characters, no blank or ~, "
                "does not begin with -, and is no number and not `last`"
            )
        with self._db.transaction() as db:
            query = "SELECT run, contest FROM tags JOIN runs ON run = id WHERE name = ?"
            for owner, contest in db.execute(query, (name,)).fetchall():
                if name != CHAMPION and owner != run.id and not move:
                    raise HarnessError(f"run {owner} has the tag {name}; add --move to take it")
                if name != CHAMPION or contest == run.contest:
                    db.execute("DELETE FROM tags WHERE name = ? AND run = ?", (name, owner))
            db.execute("INSERT INTO tags SELECT ?, id FROM runs WHERE id = ?", (name, run.id))
        return self.find(run.id)

    def remove_tag(self, run: Run, name: str) -> Run:
        """Take a name from a run."""
        if name not in run.tags:
            raise HarnessError(f"run {run.id} has no tag {name!r}")
        with self._db.transaction() as db:
            db.execute("DELETE FROM tags WHERE name = ? AND run = ?", (name, run.id))
        return self.find(run.id)

    def discard(self, *runs: Run) -> None:
        """Forget runs, all or none, with their matches, files and any source that only they had."""
        keys = {run.key for run in runs}
        with self._db.transaction() as db:
            kept = set[int]()
            for match in self.matches():
                if keys & {match.a.id, match.b.id, match.a.key, match.b.key}:
                    db.execute("DELETE FROM matches WHERE id = ?", (match.id,))
                    keys |= {match.a.replay, match.b.replay} - {0}
                else:
                    kept |= {match.a.replay, match.b.replay}
            ids = [(key,) for key in keys - kept]
            for table in "cases", "sheets", "tags", "earlier_scores":
                db.executemany(f"DELETE FROM {table} WHERE run = ?", ids)
            db.executemany("DELETE FROM runs WHERE id = ?", ids)
            # Otherwise `holds` would report content that no run can restore.
            db.execute(
                """DELETE FROM sources WHERE source_hash NOT IN
                   (SELECT source_hash FROM runs WHERE source_hash IS NOT NULL
                    UNION SELECT base_hash FROM runs WHERE base_hash IS NOT NULL)"""
            )
            db.execute("DELETE FROM blobs WHERE hash NOT IN (SELECT blob FROM sources)")
        for (key,) in ids:
            shutil.rmtree(self.run_folder(key), ignore_errors=True)

    def discarded_folders(self) -> list[Path]:
        """The folders of discarded runs, which remain if `discard` was killed."""
        ever = range(1, self._last_id() + 1)  # ids are never given out twice
        gone = set(ever) - {run.id for run in self.all_runs()}
        replays = set(self.folder.glob(f"{REPLAYS}/*"))  # listed first, as a match may begin now
        replays -= {self.run_folder(key) for key in encoding.read_sides(self._db)}
        return [*filter(Path.exists, map(self.run_folder, sorted(gone))), *sorted(replays)]

    def _last_id(self) -> int:
        rows = self._db.rows("SELECT seq FROM sqlite_sequence WHERE name = 'runs'")
        return rows[0][0] if rows else 0

    def _newest_folder(self, kind: str) -> int:
        names = (path.name for path in self.folder.glob(f"{kind}/*"))
        return max((int(name) for name in names if re.fullmatch("[0-9]{4,6}", name)), default=0)


@lru_cache(maxsize=64)
def _run_folder(results: Path, run_id: int) -> Path:
    return results.joinpath("runs" if run_id > 0 else REPLAYS, f"{abs(run_id):04}")
