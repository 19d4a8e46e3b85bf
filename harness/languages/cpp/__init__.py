"""C++."""

import glob
import os
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

from harness.core.command_line import Command
from harness.core.text import read_source
from harness.languages.base import STARTER_COMMENT, Language, Reached, SolverConfig, Words
from harness.languages.bundle import Bundle, SolverSource, option_values
from harness.languages.cpp.choosing import choose_compiler, refuse_unfit
from harness.languages.cpp.compiler import (
    CHECKING_FLAGS,
    SUFFIXES,
    compile_command,
    environment_folders,
)
from harness.languages.cpp.parts import include_folders, translation_units
from harness.languages.cpp.scanning import ENTRY_POINT, includes
from harness.languages.paths import SYSTEM_FOLDERS, is_file, path_from

OTHER_SUFFIXES = (".c", ".h", ".hh", ".hpp", ".hxx", ".inc", ".ipp")
C_SUFFIXES = frozenset(SUFFIXES + OTHER_SUFFIXES)
RARE_SUFFIXES = frozenset({".c++", ".C", ".hxx", ".ipp"})  # sources only if something names them
BUILD_SCRIPTS = frozenset({"Makefile", ".mk", ".sh", ".bat", ".ps1"})
FOLDER_OPTION = re.compile(r"""(?<!\S)(?:-I|-iquote|-isystem)[ \t]*+("[^"\n]+"|'[^'\n]+'|\S+)""")
ASSIGNMENT = re.compile(r"^(?:export )?(\w+)[ \t]*+[:?]?=(.*)", re.MULTILINE)
VARIABLE = re.compile(r"\$[({](\w+)[)}]|\$(\w+)")
STARTER = f"""\
#include <iostream>
#include <string>

int main() {{
    std::string first_line;
    std::getline(std::cin, first_line);
    // {STARTER_COMMENT}
}}
"""


class Cpp(Language):
    """Translation units and their headers, built by g++ or clang++."""

    name = "cpp"
    suffixes = SUFFIXES
    other_sources = OTHER_SUFFIXES
    entry_point = ENTRY_POINT
    starter: ClassVar = {"main.cpp": STARTER}

    def configure(self, file: Path) -> SolverConfig:
        compiler = choose_compiler()
        units = translation_units(file)
        flags = [f"-I{folder.as_posix()}" for folder in include_folders(units)]
        names = [unit.as_posix() for unit in units]
        refuse_unfit(compiler, [*flags, *names])
        rest = *flags, "-o", "main.exe", *names
        build = [compile_command(compiler, *rest)]
        debug_build = [compile_command(compiler, *CHECKING_FLAGS, *rest)]
        sources = [glob.escape(file.as_posix())]
        return SolverConfig(self.name, file, ["./main.exe"], sources, build, debug_build)

    def complete(self, config: SolverConfig, named: list[Path]) -> SolverConfig:
        if len(config.build) != 1 or "++" not in Path(config.build[0][0]).name:
            return config
        sources = [glob.escape(path.as_posix()) for path in named]
        return replace(config, sources=sources, debug_build=[(*config.build[0], *CHECKING_FLAGS)])

    def search_folders(self, project: Path, words: Words, files: Iterable[Path]) -> list[Reached]:
        names = option_values(words, "-I", "-iquote", "-isystem") + environment_folders()
        for file in files:
            if {file.name, file.suffix} & BUILD_SCRIPTS:
                names += _folders_in_script(read_source(file))
        return [
            (path_from(project, name), Path(name).is_absolute())
            for name in names
            if name and not name.startswith(SYSTEM_FOLDERS)
        ]

    def dependencies(self, file: Path, absolute: bool, folders: list[Reached]) -> Iterator[Reached]:
        for name, is_quoted in includes(read_source(file)):
            for folder, by_absolute in (
                [(file.parent, absolute), *folders] if is_quoted else folders
            ):
                if is_file(header := path_from(folder, name)):
                    yield header, by_absolute or Path(name).is_absolute()
                    break

    def file_commands(self, name: str, checked: bool) -> tuple[list[Command], Command]:
        compiler = choose_compiler()
        flags = CHECKING_FLAGS if checked else ()
        build = Command(compile_command(compiler, *flags, "-o", "a.exe", f"./{name}"), name)
        return [build], Command(("./a.exe",), name)

    def bundle(
        self, source: SolverSource, scratch: Path, ignored: Collection[str]
    ) -> Bundle | None:
        from harness.languages.cpp.bundling import bundle  # only `pack` needs it

        return bundle(source, scratch, ignored)


def _folders_in_script(text: str) -> list[str]:
    """List the include folders in a makefile or shell script, with plain variables filled in."""
    values = os.environ | {name: value.strip("\"' \r") for name, value in ASSIGNMENT.findall(text)}
    names = [name.strip("\"'") for name in FOLDER_OPTION.findall(text)]
    for _ in range(3):  # one variable may name another
        names = [VARIABLE.sub(lambda m: values.get(m[1] or m[2], m[0]), name) for name in names]
    return [os.path.expanduser(name) for name in names]  # noqa: PTH111 (Path's fails on `~typo`)
