"""The official picture of a stored case: its contest's visualiser, run in a private folder."""

import hashlib
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from heapq import nlargest
from pathlib import Path
from typing import Protocol

from harness.backends.workspace import run_build
from harness.contest.cases.case_context import STDERR_MIB
from harness.contest.cases.score_rule import joined
from harness.contest.project_copy import PICTURES, private_folder
from harness.contest.viewer import NothingToDraw, Visualiser
from harness.core.command_line import fill, find_program, portable_path
from harness.core.errors import HarnessError
from harness.core.records import CaseFiles, Run
from harness.core.score_lines import last_line, plain
from harness.core.snapshot import digest
from harness.core.text import read_stream
from harness.languages import tool_build
from harness.scores.reader import RunReader
from harness.store import Store
from harness.store.builds import BUILT
from harness.supervision.client import Cancelled, SupervisorPool
from harness.supervision.protocol import MIB, Launch, Sink
from harness.supervision.tools import tool_failure
from harness.systems import system

SECONDS = 60
PICTURE_MIB = 32
AT_ONCE = 2  # visualisers; a run may be going beside them
FIRST_SEEDS = 10  # of a run, among which an example is chosen
CACHE = "pictures"  # in a run's folder
HINT = 'name one in ahc.toml, like visualise = "tools/target/release/vis {input} {output}"'


@dataclass(frozen=True)
class Picture:
    """`path` is its place in the cache, where a read-only store does not have it."""

    content: bytes
    path: Path


@dataclass(frozen=True)
class Drawing:
    """What one start of the visualiser gave. If it gave no picture, `lack` says why."""

    content: bytes
    suffix: str
    said: str  # on stdout and stderr
    has_failed: bool
    lack: str = ""


class Draw(Protocol):
    """Runs the visualiser on a case's input and on `output`, with further arguments."""

    def __call__(self, output: bytes, *arguments: str) -> Drawing: ...


@dataclass(frozen=True)
class VisualisedCase:
    """A case with its visualiser. `key` changes when either does."""

    key: str
    output: bytes
    draw: Draw
    is_accepted: bool
    input_head: bytes  # its first line


def is_kept(store: Store, run: Run, path: Path) -> bool:
    """Whether `path` is a file in the run's folder, and no link that leads out of it."""
    return path.is_file() and path.resolve().is_relative_to(store.run_folder(run.key).resolve())


def lack_of_files(run: Run) -> str:
    """Why a run has no folder."""
    cause = "has lost its folder" if run.recipe else "was imported"
    return f"run {run.id} {cause}, so it has no inputs or outputs"


def kept_files(store: Store, run: Run, seed: int) -> CaseFiles:
    """The files of a case that still has its input and output."""
    files = store.case_files(run.key, seed)
    for path in files.input, files.output:
        if not is_kept(store, run, path):
            if not store.run_folder(run.key).is_dir():
                raise NothingToDraw(lack_of_files(run))
            freed = path == files.output and not path.parent.exists()
            cause = "; `ahc gc` has freed this run's outputs" if freed else ""
            raise NothingToDraw(f"{path}: no such file{cause}")
    return files


def visualiser_of(reader: RunReader, run: Run) -> Visualiser:
    """That of the folder's present config, so that a key which is added later serves old runs."""
    contest = reader.contest(run)
    if not (visualiser := contest.visualiser() if contest else None):
        raise NothingToDraw(f"the contest has no visualiser; {HINT}")
    return visualiser


class VisualiserRunner:
    """Makes pictures on demand, and caches them. Threads may share it; close it at the end."""

    def __init__(self, seconds: float = SECONDS) -> None:
        self._project, self._seconds = Path.cwd(), seconds
        self._supervisors, self._slots = SupervisorPool(), threading.Semaphore(AT_ONCE)

    def close(self) -> None:
        """Kill any visualiser that is still running."""
        self._supervisors.close()

    def case(self, reader: RunReader, run: Run, seed: int) -> VisualisedCase:
        """Make a case ready for drawing. `NothingToDraw` says why it cannot be."""
        with _failing_to_draw():
            files, visualiser = kept_files(reader.store, run, seed), visualiser_of(reader, run)
            home = self._home_of_program(reader.store, run, visualiser)
            key, stored = self._key(visualiser, home, files, seed), files.output.read_bytes()
            head = files.input.read_bytes().lstrip().partition(b"\n")[0].strip()

        def draw(output: bytes, *arguments: str) -> Drawing:
            with self._slots, _failing_to_draw():
                return self._render(visualiser, home, files.input, output, seed, *arguments)

        return VisualisedCase(key, stored, draw, seed in _accepted_seeds(reader, run), head)

    def accepted_cases(self, reader: RunReader, run: Run, seed: int) -> Iterator[VisualisedCase]:
        """Different accepted cases of the run's contest, to learn from for this seed.

        Of the run, and then of the others from the newest: a long output, and this seed's.
        """
        others = (each for each in reversed(reader.store.runs()) if each.contest == run.contest)
        seen = set[str]()
        for each in run, *others:
            seeds = _accepted_seeds(reader, each)
            outputs = {s: reader.store.case_files(each.key, s).output for s in seeds[:FIRST_SEEDS]}
            sizes = {s: path.stat().st_size for s, path in outputs.items() if path.is_file()}
            for chosen in (*nlargest(1, sizes, key=sizes.__getitem__), *{seed}.intersection(seeds)):
                with suppress(NothingToDraw):  # it has no files
                    if (case := self.case(reader, each, chosen)).key not in seen:
                        seen.add(case.key)
                        yield case

    def picture(self, reader: RunReader, run: Run, seed: int) -> Picture:
        """The case's picture. `NothingToDraw` says why there is none."""
        case = self.case(reader, run, seed)
        stem = reader.store.run_folder(run.key) / CACHE / f"{seed:04}-{case.key}"
        with _failing_to_draw():
            for path in map(stem.with_suffix, PICTURES):
                if is_kept(reader.store, run, path):
                    return Picture(path.read_bytes(), path)
        if (drawing := case.draw(case.output)).lack:
            raise NothingToDraw(drawing.lack)
        picture = Picture(drawing.content, stem.with_suffix(drawing.suffix))
        with suppress(OSError):  # the store may be read-only
            _cache(picture, seed)
        return picture

    def _values(self, seed: int) -> dict[str, object]:
        places = {"python": sys.executable, "project": self._project}
        return {**places, "seed": seed, "seed04": f"{seed:04}"}

    def _home_of_program(self, store: Store, run: Run, visualiser: Visualiser) -> Path:
        """The visualiser's own folder, or else the newest build that has made the program."""
        folder = self._project / portable_path(visualiser.folder)
        program = fill(visualiser.command.words[0], self._values(0))
        if find_program(program, folder):
            return folder
        markers = store.folder.absolute().glob(f"builds/*/{BUILT}")
        newest_first = sorted(markers, key=lambda marker: -marker.stat().st_mtime_ns)
        homes = map(store.source(run).home, (marker.parent for marker in newest_first))
        return next((home for home in homes if find_program(program, home)), folder)

    def _key(self, visualiser: Visualiser, home: Path, files: CaseFiles, seed: int) -> str:
        """A name for the command, the files of its program, and the case."""
        folder, command = self._project / portable_path(visualiser.folder), visualiser.command
        program, *arguments = command.argv(folder, self._values(seed), elsewhere=home)
        named = [folder / portable_path(word.rpartition("=")[2]) for word in arguments]
        code = [path for path in [Path(program), *named] if os.path.isfile(path)]  # noqa: PTH113
        if tool_build(command):
            crates = [path.parent for path in code if path.name == "Cargo.toml"] or [folder]
            code += [path for crate in crates for path in crate.glob("src/**/*.rs")]
        scripts = [path for path in code if path.suffix == ".py"]  # and what they may import
        code += [path for script in scripts for path in script.parent.glob("*.py")]
        stamps = sorted((str(p), p.stat().st_size, p.stat().st_mtime_ns) for p in set(code))
        case = [hashlib.sha256(p.read_bytes()).hexdigest() for p in (files.input, files.output)]
        return digest([command.words, visualiser.folder, stamps, case])[:12]

    def _render(
        self, visualiser: Visualiser, home: Path, given: Path, output: bytes, seed: int, *more: str
    ) -> Drawing:
        command, project = visualiser.command, self._project
        steps = [replace(step, folder=visualiser.folder) for step in tool_build(command)]
        with (
            self._supervisors.borrow() as supervisor,
            private_folder(project, command, visualiser.folder, own_subfolders=not steps) as (
                top,
                folder,
            ),
        ):
            ours = Path(tempfile.mkdtemp(dir=top))
            copies, log = CaseFiles.under(ours, seed), ours / "said.txt"
            copies.clear()
            shutil.copyfile(given, copies.input)  # the stored one is shared among runs
            copies.output.write_bytes(output)
            run_build(steps, project, project, log, supervisor, ours)
            values = self._values(seed) | {"input": copies.input, "output": copies.output}
            argv = command.argv(project / portable_path(visualiser.folder), values, elsewhere=home)
            sink = Sink(log, STDERR_MIB * MIB)
            launch = Launch([*argv, *more], folder, None, sink, time_limit=self._seconds)
            ended = supervisor.run(launch)
            failure, said = tool_failure(ended, self._seconds), read_stream(log)
            path, last = max(_pictures(top), key=_preference, default=None), last_line(said)
            # A scorer may draw an illegal answer and then exit with an error.
            if failure and (path is None or ended.code < 0 or ended.seconds > self._seconds):
                lack = joined(command.origin, "the visualiser failed", failure, last)
            elif path is None:
                quote = f" (it said: {last})" if last else ""
                cause = f"it wrote no HTML, SVG or PNG file{quote}; if it is no visualiser, {HINT}"
                lack = f"{command.origin}: {cause}"
            elif path.stat().st_size > PICTURE_MIB * MIB:
                lack = f"{command.origin}: the picture is over {PICTURE_MIB} MiB"
            else:
                return Drawing(path.read_bytes(), path.suffix.lower(), plain(said), bool(failure))
            return Drawing(b"", "", plain(said), bool(failure), lack)


def _accepted_seeds(reader: RunReader, run: Run) -> list[int]:
    table = reader.table(run)
    return [
        key[0] for key, score in zip(table.keys, table.scores, strict=True) if score is not None
    ]


@contextmanager
def _failing_to_draw() -> Iterator[None]:
    try:
        yield
    except (HarnessError, OSError) as error:
        raise NothingToDraw(str(error).partition("\n")[0]) from None
    except Cancelled:
        raise NothingToDraw("the visualiser was stopped") from None


def _pictures(top: Path) -> Iterator[Path]:
    for folder, below, names in os.walk(top):
        below[:] = [name for name in below if not system.is_link(Path(folder, name))]
        for path in (Path(folder, name) for name in names if name.lower().endswith(PICTURES)):
            if not path.is_symlink() and path.is_file() and path.stat().st_size:
                yield path


def _preference(path: Path) -> tuple[int, int, str]:
    """Of several pictures the HTML comes first, and of several frames the last."""
    return -PICTURES.index(path.suffix.lower()), path.stat().st_mtime_ns, path.name


def _cache(picture: Picture, seed: int) -> None:
    """Put the picture in the place of the seed's older ones; a kill leaves no half of it."""
    folder = picture.path.parent
    folder.mkdir(exist_ok=True)
    draft = folder / f".{os.getpid()}-{threading.get_ident()}"
    draft.write_bytes(picture.content)
    draft.replace(picture.path)
    for old in set(folder.glob(f"{seed:04}-*")) - {picture.path}:
        old.unlink()
