"""What decides a build beyond its source and its commands: compilers, variables and settings.

The search prefers too much to too little, which costs only a build.
"""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from harness.core import judge
from harness.core.command_line import BuildStep, Command, fill, find_program, portable_path
from harness.core.errors import HarnessError
from harness.core.interpreters import PYPYS, PYTHONS, python_program
from harness.core.snapshot import Snapshot, digest
from harness.core.text import printed_text, read_source
from harness.languages.python.compile_phase import imports_numba
from harness.languages.rust import settings
from harness.supervision.client import Supervisor
from harness.supervision.tools import run_tool
from harness.systems import system

COMPILER = re.compile(
    r"(?:[\w.]+-)*(?P<kind>g\+\+|gcc|c\+\+|cc|clang\+\+|clang|cl|icpx|rustc|cargo|go|javac|dotnet"
    r"|nim|zig|kotlinc|ghc|swiftc|ldc2|dmd|gdc|gfortran|ocamlopt|crystal|codon|python|pypy)"
    r"(?:-?[\d.]+t?)?(?:-posix|-win32)?(?:\.exe|\.bat|\.cmd)?"
)
C_COMPILERS = ("cc", "c++", "gcc", "g++")
STARTS = {  # the programs that one may start though no file names them
    "make": C_COMPILERS,
    "gmake": C_COMPILERS,
    "cmake": C_COMPILERS,
    "meson": C_COMPILERS,
    "cargo": ("rustc",),
    "rustup": ("rustc",),
    "rustc": ("cc",),
    "nim": ("gcc", "clang"),
}
PROGRAM_VARIABLES = ("CC", "CXX", "RUSTC", "RUSTC_WRAPPER")
VARIABLE = re.compile(
    r"(?:C|CXX|CPP|LD|AS|D|RUST|GO|ARCH)FLAGS|CC|CXX|CPP|LD|AR|LDLIBS|_?CL_?|INCLUDE|LIB|CPATH"
    r"|(?:C_INCLUDE|CPLUS_INCLUDE|LIBRARY|COMPILER|LD_RUN|PKG_CONFIG)_PATH|GCC_EXEC_PREFIX"
    r"|SDKROOT|DEVELOPER_DIR|MACOSX_DEPLOYMENT_TARGET|CMAKE_\w+|RUSTC\w*|RUSTUP_(?:TOOLCHAIN|HOME)"
    r"|CARGO_(?!TERM_|HTTP_|NET_|LOG|MAKEFLAGS|BUILD_JOBS|REGISTR)\w+|CGO_\w+"
    r"|GO(?:OS|ARCH|AMD64|ARM64|ROOT|TOOLCHAIN|EXPERIMENT|WORK|ENV|111MODULE)"
    r"|JAVA_HOME|CLASSPATH|JDK_JAVAC_OPTIONS|DOTNET_ROOT|NUMBA_\w+"
)
TERMINAL_VARIABLES = {"PATH", "PWD", "OLDPWD", "SHLVL", "TERM", "TMPDIR", "MAKEFLAGS", "_"}
EXPANDED = re.compile(r"""(?:\$(?:ENV|env:)?[({]?|%|(?:environ|env!?)[\w.]*[(\[]["'])(\w+)""")
RUST_VARIABLE = re.compile(rb'env!\(\s*"(\w+)"')
SCRIPT = re.compile(
    r"(?i)(?:^|/)(?:(?:gnu)?makefile|justfile|cmakelists\.txt)$|\.(?:sh|bat|cmd|ps1|mk|cmake)$"
)
WORD = re.compile(r"[\w+./~][\w+./~-]*")
SCRIPT_BYTES = 1 << 16  # a larger program or settings file is known by its size and time
ASK_SECONDS = 60
ASK_PYTHON = (  # numba refuses the cache of another version
    "import importlib.util, os, sys; numba = importlib.util.find_spec('numba'); "
    "print(sys.version, sys.prefix, numba and os.stat(numba.origin).st_mtime)"
)
QUESTIONS = {
    "go": ("env", "GOVERSION", "GOFLAGS", "GOAMD64", "GOEXPERIMENT", "CGO_ENABLED"),
    "python": ("-c", ASK_PYTHON),
    "pypy": ("-c", ASK_PYTHON),
    "zig": ("version",),
}
# These are asked only if the file is a shim. Elsewhere a C compiler's shim may have its name.
KNOWN_BY_FILE = (
    "python",
    "pypy",
    "javac",
    *(C_COMPILERS if system.compilers_are_plain_files else ()),
)


@dataclass(frozen=True)
class Toolchain:
    """The compilers that the folder `project` gets. Each is asked for its version only once."""

    project: Path
    _answers: dict[tuple[str, ...], str] = field(default_factory=dict, init=False)

    def digest(self, steps: list[BuildStep], source: Snapshot, supervisor: Supervisor) -> str:
        """A hash of all that these steps may take from this machine."""
        if not steps:
            return ""
        values = {"python": sys.executable, "project": self.project}
        commands = [[fill(word, values) for word in step.command.words] for step in steps]
        files = [folder / name for folder, name in settings.folder_settings(self.project, source)]
        texts = [*map(" ".join, commands), *_scripts(steps, source), *map(read_source, files)]
        names = {words[0] for words in commands}.union(*map(_compilers_in, texts))
        for variable in PROGRAM_VARIABLES:
            names.update(os.environ.get(variable, "").split())
        programs, has_numba = self._programs(names, texts), imports_numba(source)
        if any(map(settings.is_rustup, programs)) or "cargo" in map(_kind, programs):
            files += settings.user_settings()
        folders = sorted({self.project / portable_path(step.folder) for step in steps})
        versions = {
            self._version(program, folder, has_numba, supervisor)
            for program in programs
            for folder in folders
        }
        states = {str(path.resolve()): _state(path) for path in (*programs, *files)}
        overrides = list(filter(None, map(settings.override_variables, folders)))
        return digest([states, sorted(versions), _variables(texts, source), overrides])

    def _programs(self, names: set[str], texts: list[str]) -> set[Path]:
        """Find these programs and those that they start. Add each wrapper's text to `texts`."""
        found, waiting = set[Path](), list(names)
        while waiting:
            name = waiting.pop()
            more = set(STARTS.get(Command((name,), "").program, ()))
            path = find_program(os.path.expanduser(name), self.project)  # noqa: PTH111 (any word)
            if name in (*PYTHONS, *PYPYS):
                with suppress(HarnessError):  # a command that starts it will say so
                    path = python_program(name, self.project)
            is_own = path and Path(path).is_relative_to(self.project) and not Path(name).anchor
            if path and (_kind(Path(path)) or not is_own):  # or it is in the source, or is built
                found.add(Path(path))
                texts.append(text := _text(Path(path)))
                more |= _compilers_in(text)
            waiting += more - names
            names = names | more
        return found

    def _version(self, program: Path, folder: Path, has_numba: bool, supervisor: Supervisor) -> str:
        """Ask a compiler, since the file may be a shim that chooses one by the folder."""
        kind = _kind(program)
        is_itself = _kind(program.resolve()) and not _text(program)
        is_known = kind in KNOWN_BY_FILE and is_itself and not (has_numba and kind in QUESTIONS)
        if not kind or is_known or settings.is_rustup(program):
            return ""
        argv = str(program), *QUESTIONS.get(kind, ("--version",))
        folder = folder if folder.is_dir() else self.project
        if (key := (str(folder), *argv)) not in self._answers:
            try:
                self._answers[key] = run_tool(
                    argv, folder, env={"LC_ALL": "C"}, seconds=ASK_SECONDS, supervisor=supervisor
                ).stdout
            except OSError:  # the build reports it, if it needs this program
                return ""
        return self._answers[key]


def _scripts(steps: list[BuildStep], source: Snapshot) -> Iterator[str]:
    """Yield what counts of each file of the source that may be a script of the build."""
    named = {portable_path(word).name for step in steps for word in step.command.words}
    has_phase = judge.COMPILE_PHASE_ARGUMENT in named
    is_direct = all(COMPILER.fullmatch(step.command.program) for step in steps)
    for name, content in source.files.items():
        is_named = Path(name).name in named and Path(name).suffix in ("", ".py")
        if is_named and has_phase and name.endswith(".py"):  # its variables are for the cases
            yield " ".join(_compilers_in(printed_text(content)))
        elif is_named or (not is_direct and (SCRIPT.search(name) or content.startswith(b"#!"))):
            yield printed_text(content)


def _compilers_in(text: str) -> set[str]:
    words = ((word, word.rpartition("/")[2]) for word in set(WORD.findall(text)))
    return {word for word, name in words if name in STARTS or COMPILER.fullmatch(name)}


def _variables(texts: list[str], source: Snapshot) -> dict[str, str]:
    """The variables that compilers read, and those that the scripts or Rust's `env!` name."""
    named = {name for text in texts for name in EXPANDED.findall(text)}
    rust = (content for name, content in source.files.items() if name.endswith(".rs"))
    named.update(name.decode() for code in rust for name in RUST_VARIABLE.findall(code))
    named -= TERMINAL_VARIABLES
    return {
        name: os.environ[name] for name in os.environ if name in named or VARIABLE.fullmatch(name)
    }


def _kind(program: Path) -> str:
    match = COMPILER.fullmatch(program.name.lower())
    return match["kind"] if match else ""


def _text(path: Path) -> str:
    """A script's or a settings file's text. A compiled program has none."""
    is_small = path.stat().st_size <= SCRIPT_BYTES and os.access(path, os.R_OK)
    text = read_source(path) if is_small else ""
    return "" if "\0" in text else text


def _state(path: Path) -> object:
    status = path.stat()
    return _text(path) or (status.st_size, status.st_mtime_ns)
