"""Go."""

import re
from pathlib import Path
from typing import ClassVar

from harness.core import judge
from harness.core.text import searchable_text
from harness.languages.base import STARTER_COMMENT, SolverConfig, Words
from harness.languages.paths import glob_pattern
from harness.languages.single_file import SingleFileLanguage

MODULE = "go.mod"
STARTER = f"""\
package main

import (
\t"bufio"
\t"os"
)

func main() {{
\treader := bufio.NewReader(os.Stdin)
\treader.ReadString('\\n')
\t// {STARTER_COMMENT}
}}
"""


class Go(SingleFileLanguage):
    """A main file, with the other files of its package and of its module."""

    name = "go"
    suffixes = (".go",)
    other_sources = (MODULE, "go.sum")
    entry_point = re.compile(r"^func\s+main\s*\(", re.MULTILINE)
    starter: ClassVar = {"main.go": STARTER}
    compiler, judge_file = judge.GO_BUILD[0], judge.GO_FILE

    def configure(self, file: Path) -> SolverConfig:
        module = next((folder for folder in file.parents if (folder / MODULE).is_file()), None)
        code = [
            path for path in sorted(file.parent.glob("*.go")) if not path.stem.endswith("_test")
        ]
        parts = [path for path in code if not self.entry_point.search(searchable_text(path))]
        is_only_program = set(code) == {file, *parts}
        files = [file, *parts] if is_only_program else [file]
        if module is None:
            words = ["go", "build", "-o", "main.exe", *(path.as_posix() for path in files)]
            sources = list(map(glob_pattern, files))
            return SolverConfig(self.name, file, ["./main.exe"], sources, [words])
        built = (file.parent if is_only_program else file).relative_to(module).as_posix()
        words = ["go", "build", *(["-C", module.as_posix()] if module.parts else [])]
        words += ["-buildvcs=false", "-o", "main.exe", "." if built == "." else f"./{built}"]
        sources = [glob_pattern(module / "go.*"), glob_pattern(module / "**/*.go")]
        return SolverConfig(
            self.name, file, [f"./{(module / 'main.exe').as_posix()}"], sources, [words]
        )

    def prepare_judge_build(self, folder: Path, compiler: str) -> tuple[Words, Words]:
        return (*judge.GO_BUILD, judge.GO_FILE), judge.GO_RUN
