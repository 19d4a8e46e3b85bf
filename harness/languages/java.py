"""Java."""

import re
from pathlib import Path
from typing import ClassVar

from harness.core import judge
from harness.core.command_line import Command
from harness.core.errors import HarnessError
from harness.core.text import searchable_text
from harness.languages.base import STARTER_COMMENT, SolverConfig, Words
from harness.languages.paths import glob_pattern
from harness.languages.single_file import SingleFileLanguage

ENCODING = ("-encoding", "UTF-8")  # the default from Java 18 on
CLASS_PATH_OPTIONS = ("-cp", "-classpath", "--class-path")
PACKAGE = re.compile(r"^[ \t]*package\s+([\w.]+)\s*;", re.MULTILINE)
MAIN_CLASS = re.compile(r"\bclass\s+Main\b")
STARTER = f"""\
import java.util.Scanner;

public class Main {{
    public static void main(String[] args) {{
        String firstLine = new Scanner(System.in).nextLine();
        // {STARTER_COMMENT}
    }}
}}
"""


class Java(SingleFileLanguage):
    """A main class, and the classes that javac finds from the root of its packages."""

    name = "java"
    suffixes = (".java",)
    entry_point = re.compile(r"\bvoid\s+main\s*\(")
    starter: ClassVar = {judge.JAVA_FILE: STARTER}
    compiler, judge_file = judge.JAVA_BUILD[0], judge.JAVA_FILE

    def configure(self, file: Path) -> SolverConfig:
        text = searchable_text(file)
        package = found[1].split(".") if (found := PACKAGE.search(text)) else []
        is_nested = package and list(file.parent.parts[-len(package) :]) == package
        root = file.parents[len(package)] if is_nested else file.parent
        is_named = re.search(rf"\b(?:class|record|enum)\s+{re.escape(file.stem)}\b", text)
        main = "Main" if MAIN_CLASS.search(text) and not is_named else file.stem
        build = ["javac", *ENCODING, "-d", "classes", "-sourcepath", root.as_posix()]
        solve = ["java", *judge.JAVA_OPTIONS, "-cp", "classes", ".".join([*package, main])]
        sources = [glob_pattern(root / "**/*.java")]
        return SolverConfig(self.name, file, solve, sources, [[*build, file.as_posix()]])

    def judge_text(self, name: str, text: str) -> str:
        if not MAIN_CLASS.search(text):
            raise HarnessError(f"{name}: the judge starts the class Main; give yours that name")
        return PACKAGE.sub("", text, count=1)

    def program_arguments(self, solve: Command) -> Words:
        words = solve.words
        for index in range(1, len(words)):
            if not words[index].startswith("-") and words[index - 1] not in CLASS_PATH_OPTIONS:
                return words[index + 1 :]
        return ()

    def prepare_judge_build(self, folder: Path, compiler: str) -> tuple[Words, Words]:
        *start, main = judge.JAVA_RUN
        return (*judge.JAVA_BUILD, *ENCODING), (*start, "-cp", str(folder), main)
