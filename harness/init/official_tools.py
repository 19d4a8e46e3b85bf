"""The official tools: building them, and finding their programs and ready-made inputs."""

import re
import shutil
import tempfile
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from harness.contest.cases.machine_trouble import NO_ROOM, check_machine, check_printed
from harness.core.command_line import program_spellings
from harness.core.errors import HarnessError
from harness.core.notices import tell
from harness.core.seeds import format_seeds
from harness.core.text import read_stream
from harness.init import notices
from harness.init.new_config import Keys
from harness.init.unpacking import BUILT
from harness.languages.finding import TOOL_PROGRAMS
from harness.languages.rust.cargo import MANIFEST, read_workspace
from harness.supervision.tools import ToolResult, run_tool
from harness.systems import system

TRY_SECONDS = 60
USUAL_SEEDS = 50


@dataclass(frozen=True)
class Tools:
    """`programs` are those of the official ones that run here. `status` is for the report."""

    folder: Path
    programs: dict[str, Path]
    status: str
    left_out: Collection[str] = ()  # they have a source, which does not build

    def word(self, name: str) -> str:
        """Name a program for a config. An unbuilt one gets the path that cargo will give it."""
        path = self.programs.get(name, self.folder / BUILT / name)
        return path.as_posix() if path.parent.parts else f"./{path}"

    def source(self, name: str) -> str:
        """Read a program's main file, or return the empty string."""
        path = self.folder / "src" / "bin" / f"{name}.rs"
        return read_stream(path) if path.is_file() else ""

    def has(self, name: str) -> bool:
        """Tell whether the tools have this program, built or still to be built."""
        is_there = self.source(name) or _spellings(self.folder, name) or name in self.programs
        return bool(is_there) and name not in self.left_out

    @property
    def scorer(self) -> str | None:
        """The program that scores an output file."""
        return next(filter(self.has, ("vis", "score")), None)

    def run(
        self, name: str, *words: object, stdin: Path | None = None
    ) -> tuple[ToolResult, list[str]]:
        """Run a program in an empty folder. Return its result and the files that it writes."""
        argv = [str(self.programs[name].absolute()), *map(str, words)]
        with tempfile.TemporaryDirectory(prefix="ahc-") as scratch:
            done = run_tool(argv, Path(scratch), stdin=stdin, seconds=TRY_SECONDS)
            return done, sorted(path.name for path in Path(scratch).iterdir())

    @property
    def input_folders(self) -> list[Path]:
        """The folder `in`, or else those like `inA` and `inB`."""
        folders = sorted(path.parent for path in self.folder.glob("in*/0000.txt"))
        return [folder for folder in folders if folder.name == "in"] or folders


def prepare(folder: Path) -> Tools:
    """Use the programs that came with the tools, or else build them."""
    if programs := _working(folder):
        return Tools(folder, programs, "prebuilt")
    cargo, has_source = shutil.which("cargo"), (folder / MANIFEST).is_file()
    if cargo and has_source:
        tell(notices.BuildingTools(folder))
        is_first, done = not (folder / "target").exists(), _build(cargo, folder)
        if is_first and (folder / "target").is_dir():
            (folder / "target/.gitignore").write_bytes(b"*\n")
        if not done.failure:
            return Tools(folder, _working(folder / BUILT), "built with cargo")
        return _build_each(cargo, folder, done)
    if programs := _working(folder / BUILT):
        return Tools(folder, programs, "prebuilt")
    status = "not built, since there is no cargo" if has_source else "no program that runs here"
    return Tools(folder, {}, status)


def _build_each(cargo: str, folder: Path, whole: ToolResult) -> Tools:
    """Build the programs one by one, since one that does not compile stops the `whole` build."""
    names = list(filter(Tools(folder, {}, "").source, TOOL_PROGRAMS))
    builds = {name: _build(cargo, folder, "--bin", name) for name in names}
    failed = [name for name in names if builds[name].failure]
    for name in failed:  # a full disk says nothing about a program's source
        check_printed(f"the build of {name}", builds[name].printed, NO_ROOM)
        check_machine(f"the build of {name}", [folder])
    programs = _working(folder / BUILT)
    if programs.keys() <= {"gen"}:
        raise HarnessError(whole.explained(f"{folder}: `cargo build --release` failed"))
    for name in failed if names else programs:
        tell(notices.ToolDoesNotBuild(name, folder, name in programs))
    status = "prebuilt" if failed == names else "built with cargo"
    return Tools(folder, programs, status, set(failed) - programs.keys())


def _build(cargo: str, folder: Path, *words: str) -> ToolResult:
    """Build in place. Under a workspace that does not list them, cargo builds only a copy."""
    argv = [cargo, "build", "--release", "--target-dir", str(folder.absolute() / "target"), *words]
    try:
        read_workspace(folder)
    except HarnessError:
        with tempfile.TemporaryDirectory(prefix="ahc-") as scratch:
            unneeded = shutil.ignore_patterns("target", "in", "out", "results")
            copy = shutil.copytree(folder, Path(scratch, "tools"), ignore=unneeded)
            return run_tool([*argv, "--manifest-path", str(copy / MANIFEST)], folder.absolute())
    return run_tool(argv, folder.absolute())


def ready_inputs(folder: Path) -> Keys:
    """Return the keys `input` and `seeds` for the files in `folder`."""
    names = (path.name for path in folder.glob("*.txt"))
    seeds = sorted(int(name[:-4]) for name in names if re.fullmatch(r"[0-9]{4}\.txt", name))
    if not seeds:
        raise HarnessError(f"{folder}: there are no inputs with names like 0000.txt")
    return {
        "input": f"{folder.as_posix()}/{{seed04}}.txt",
        "seeds": format_seeds(seeds[:USUAL_SEEDS]),
    }


def _spellings(folder: Path, name: str) -> list[Path]:
    return [path for path in program_spellings(name, folder) if path.is_file()]


def _working(folder: Path) -> dict[str, Path]:
    found = (
        (name, next(filter(_starts, _spellings(folder, name)), None)) for name in TOOL_PROGRAMS
    )
    return {name: path for name, path in found if path}


def _starts(program: Path) -> bool:
    """Tell whether the program starts, which one built for another system does not."""
    if not system.may_start(program):
        return False
    with tempfile.TemporaryDirectory(prefix="ahc-") as scratch:
        try:
            run_tool([str(program.absolute())], Path(scratch), seconds=TRY_SECONDS)
        except OSError:
            return False
    return True
