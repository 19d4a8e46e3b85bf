"""Asking git about the current folder, and keeping the store out of it. git may be missing."""

import subprocess
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from harness.core.errors import HarnessError
from harness.core.text import printed_text
from harness.store.database import Backup

# What the harness writes into `results/`. Any other file there is the user's.
OURS = (
    *("runs.db*", "runs", "replays", "inputs", "builds", "debug", "tune", "backup"),
    *("packed.txt", "*.lock", "plot.png", "trace.png", "choose.png", "report.html"),
)
STUDIES = "tune/studies.db"
SPOILED_BY_GIT = ("runs.db*", "runs/[0-9]*", "replays/[0-9]*", f"{STUDIES}*", "backup/*.db")


def _git(*words: str) -> bytes | None:
    try:
        done = subprocess.run(
            ["git", *words], stdin=subprocess.DEVNULL, capture_output=True, timeout=10, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout


def head_commit() -> str | None:
    """The commit that the current folder has checked out."""
    answer = _git("rev-parse", "--verify", "HEAD")
    return printed_text(answer).strip() if answer else None


def is_committed(path: Path) -> bool:
    """Whether the file at this relative path is exactly as the last commit has it."""
    return _git("cat-file", "--filters", f"HEAD:./{path.as_posix()}") == path.read_bytes()


def make_ignored(results: Path) -> None:
    """Make the folder, with a `.gitignore` of the store's files. Lines that it has stay."""
    results.mkdir(parents=True, exist_ok=True)
    file = results / ".gitignore"  # it names itself, so that `git stash -u` and `clean` leave it
    old = file.read_bytes() if file.exists() else b""
    lines = (f"/{name}".encode() for name in (file.name, *OURS))
    if missing := [line for line in lines if line not in old.split()]:
        with file.open("ab") as stream:
            stream.write(b"\n".join([b"\n" * bool(old) + b"# ahc's store", *missing, b""]))


def ignore_store(results: Path) -> None:
    """The same for a folder that holds some file of ours already, if it can be written."""
    with suppress(OSError):
        if any(_is_among(path.name, OURS) for path in results.iterdir()):
            make_ignored(results)


def refuse_tracked_store(results: Path) -> None:
    """Refuse a store that git tracks, since a checkout or a stash would undo what is added."""
    staged = _listed(results, "ls-files")
    committed = _listed(results, "ls-tree", "-r", "--name-only", "HEAD")  # for `reset --hard`
    if not any(_is_among(name, SPOILED_BY_GIT) for name in staged | committed):
        return
    for database in results / "runs.db", results / STUDIES:  # old commits will still have them
        if database.exists() and not (backup := Backup(database, results)).path.exists():
            with backup.guarding():
                pass
    git, steps = f"git -C {results.name}", []
    if names := sorted({name.split("/")[0] for name in staged}):
        steps.append(f"{git} rm -rfq --cached {' '.join(names)}")
    if committed:
        steps.append(f'{git} commit -qm "Stop tracking the store"')
    raise HarnessError(
        f"{results.name}: git tracks this store, so a checkout or a stash would lose runs; "
        f"free it, keeping every file, with `{'; '.join(steps)}`"
    )


def _listed(results: Path, *command: str) -> set[str]:
    """The store's files among those that git lists. A link may lead to another repository."""
    names = printed_text(_git("-C", str(results), *command, "-z") or b"").split("\0")
    return {name for name in names if _is_among(name.split("/")[0], OURS)}


def _is_among(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)
