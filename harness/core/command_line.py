"""Commands as users write them, made to work on any system. No shell is involved."""

import os
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal

from harness.core.errors import HarnessError
from harness.core.interpreters import PYPYS, PYTHONS, python_program

BUILD_SECONDS = 1800
PLACEHOLDER = re.compile(r"\{(\w+)\}")
WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|[^\s"'])+""")
QUOTED = re.compile(r""""([^"]*)"|'([^']*)'""")
SHELL_SYNTAX = re.compile(r"[0-9&]?[<>|].*|[&;]")


@dataclass(frozen=True)
class Command:
    """A program and its arguments, with `{name}` placeholders. `origin` names it in errors."""

    words: tuple[str, ...]
    origin: str

    @property
    def program(self) -> str:
        """The program's bare name."""
        return portable_path(self.words[0]).name.removesuffix(".exe")

    def uses(self, name: str) -> bool:
        """Whether the placeholder `name` appears."""
        return any(f"{{{name}}}" in word for word in self.words)

    def argv(
        self, folder: Path, values: Mapping[str, object], *, elsewhere: Path | None = None
    ) -> list[str]:
        """The command as this system runs it in `folder`. The program may also be `elsewhere`."""
        program, *arguments = (fill(word, values) for word in self.words)
        name = program.removesuffix(".exe")
        if name in (*PYTHONS, *PYPYS) or (name == "py" and not shutil.which(name)):
            project = Path(str(values.get("project", folder)))
            found = python_program(name, _script_folder(arguments, project))
        else:
            found = find_program(program, folder) or find_program(program, elsewhere or folder)
        if found is None:
            raise HarnessError(f"{self.origin}: cannot find the program {program!r} from {folder}")
        return [found, *(_portable_argument(argument, folder) for argument in arguments)]


@dataclass(frozen=True)
class BuildStep:
    """One command of the build, run in `folder` below the workspace."""

    command: Command
    folder: str = "."
    on_failure: Literal["stop", "warn", "ignore"] = "stop"
    time_limit: float = BUILD_SECONDS


def split_commands(text: str, origin: str) -> list[Command]:
    """Commands joined by `&&`. Quotes hold a word together; a backslash is a plain character."""
    if WORD.sub("", text).strip():
        raise HarnessError(f"{origin}: a quote is never closed in {text!r}")
    commands: list[list[str]] = [[]]
    for word in WORD.findall(text):
        if word == "&&":
            commands.append([])
        elif SHELL_SYNTAX.fullmatch(word):
            raise HarnessError(
                f"{origin}: {word!r} needs a shell, but commands run without one, "
                "and the harness connects their input and output itself"
            )
        else:
            commands[-1].append(QUOTED.sub(lambda match: match[1] or match[2] or "", word))
    if not all(commands):
        raise HarnessError(f"{origin}: a command is empty")
    return [Command(tuple(words), origin) for words in commands]


def fill(text: str, values: Mapping[str, object]) -> str:
    """`text` with each known placeholder replaced."""
    return PLACEHOLDER.sub(lambda match: str(values.get(match[1], match[0])), text)


@lru_cache(maxsize=256)
def portable_path(text: str) -> Path:
    """A path written with either kind of slash."""
    return Path(text.replace("\\", "/"))


def relative_path(path: str | Path, start: Path) -> Path:
    """The way from `start` to `path`, or the absolute path if that is on another drive."""
    try:
        return Path(os.path.relpath(path, start))
    except ValueError:
        return Path(path).absolute()


@lru_cache(maxsize=256)
def program_spellings(name: str, folder: Path) -> tuple[Path, ...]:
    """The files that the program `name` may mean: as written, without `.exe`, and with it."""
    bare = name.removesuffix(".exe")
    return tuple(folder / portable_path(spelling) for spelling in (name, bare, bare + ".exe"))


def find_program(name: str, folder: Path) -> str | None:
    """A path is looked for from `folder`; a bare name on PATH, and failing that in `folder`."""
    is_bare = not re.search(r"[/\\]", name)
    if is_bare and (found := shutil.which(name) or shutil.which(name.removesuffix(".exe"))):
        return str(Path(found).absolute())
    return next((str(path) for path in program_spellings(name, folder) if path.is_file()), None)


def _script_folder(arguments: list[str], project: Path) -> Path:
    """The folder in which the user keeps the script that the arguments name; else the project."""
    script = next((portable_path(word) for word in arguments if word.endswith(".py")), Path())
    is_inside = not script.is_absolute() and ".." not in script.parts
    return project / script.parent if is_inside and (project / script).is_file() else project


def _portable_argument(word: str, folder: Path) -> str:
    """Turn the backslashes of a Windows path round, if that names something here."""
    if os.sep == "/" and re.fullmatch(r"[\w .-]{1,100}(\\[\w .-]{1,100})+", word):
        path = folder / portable_path(word)
        if path.exists() or (path.parent.is_dir() and path.suffix):
            return word.replace("\\", "/")
    return word
