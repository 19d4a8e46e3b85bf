"""The Python that a folder pins, in the files of pyenv, uv and mise, and where those install it."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from harness.core.config_reader import Table
from harness.core.text import read_text
from harness.systems import system

VERSION_FILE = ".python-version"
MISE_FILES = (".mise.toml", "mise.toml")
ANY = ("system", "latest")
# As in `3.12`, `pypy3.11-7.3.20`, `pypy@3.11` and `cpython-3.12.3-linux-x86_64-gnu`.
NAME = re.compile(
    r"(?:(?P<pypy>pypy)|c?python)?[-@]?(?P<version>[0-9]{1,4}(?:\.[0-9]{1,4}){0,2})?"
    r"(?:-v?(?P<release>[0-9]{1,4}(?:\.[0-9]{1,4}){0,2}))?(?:-(?:linux|macos|windows)-[\w-]+)?"
)

is_file = os.path.isfile  # unlike Path.is_file, it takes a folder that may not be read


@dataclass(frozen=True)
class Version:
    """A kind of Python. `release` is PyPy's own number."""

    is_pypy: bool
    language: tuple[int, ...] = ()
    release: tuple[int, ...] = ()

    def agrees_with(self, other: "Version") -> bool:
        """Whether they are the same, as far as both are given."""
        pairs = (self.language, other.language), (self.release, other.release)
        numbers = (pair for both in pairs for pair in zip(*both, strict=False))
        return self.is_pypy == other.is_pypy and all(a == b for a, b in numbers)


@dataclass(frozen=True)
class Pin:
    """The `name` that a `file` asks for."""

    file: Path
    name: str

    @property
    def version(self) -> Version | None:
        """None for a name that only its tool knows, such as that of an environment."""
        return _version(self.name)

    def installations(self) -> list[Path]:
        """List the folders of installed Pythons that fit by their names, the best fit first."""
        wanted, found = self.version, {}
        for folder in (each for root in _roots() for each in sorted(root.glob("*"))):
            version = _version(folder.name)
            if folder.name == self.name or (wanted and version and wanted.agrees_with(version)):
                found[folder] = folder.name == self.name, version.language if version else ()
        return sorted(found, key=lambda folder: found[folder], reverse=True)


def pin_in(folder: Path) -> Pin | None:
    """Read the folder's own pin. Of several versions, the first is the one in use."""
    for file in filter(is_file, (folder / name for name in MISE_FILES)):
        tools = Table.from_toml(read_text(file), str(file)).get("tools", dict, {})
        value = tools.get("python")
        value = value[0] if value and isinstance(value, list) else value
        if value := value.get("version") if isinstance(value, dict) else value:
            return Pin(file, str(value).removeprefix("prefix:"))
    file = folder / VERSION_FILE
    text = read_text(file) if is_file(file) else ""
    return next((Pin(file, name) for name in re.sub("#.*", "", text).split()), None)


def _version(name: str) -> Version | None:
    if not (parts := NAME.fullmatch(name)):
        return None
    numbers = (
        tuple(map(int, re.findall("[0-9]+", parts[key] or ""))) for key in ("version", "release")
    )
    return Version(bool(parts["pypy"]), *numbers)


def _roots() -> list[Path]:
    """List the folders in which pyenv, mise and uv keep their Pythons."""
    get, home = os.environ.get, Path(os.path.expanduser("~"))  # noqa: PTH111 (it never raises)
    pyenv = get("PYENV_ROOT") or home / system.pyenv_folder
    mise = get("MISE_DATA_DIR") or system.data_folder(home) / "mise"
    uv = system.data_folder(home, roaming=True) / "uv/python"
    return [
        Path(pyenv, "versions"),
        Path(mise, "installs/python"),
        Path(get("UV_PYTHON_INSTALL_DIR") or uv),
    ]
