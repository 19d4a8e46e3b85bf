"""What all four programs promise: one file each, and input as people save it."""

import ast
import re
import sys

import pytest

from tests.paths import ROOT
from tests.puzzles.support import answer, complaint

SAMPLES = {
    "fruitful_compression": ("1\nGLMS\nLMSG\nMSGL\nSGLM\n", [], "5\n"),
    "numble": ("1 3\n3 d T\n2\n6 9\n", [], "72\n"),
    "save_the_sheep": ("2 2\n..\n..\n", ["--count"], "6\n"),
    "tilepaint": ("2 2\n1 1\n1 1\n1 2\n3 4\n", ["--count"], "2\n"),
}
SAVED_AS = {
    "clean": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16-le": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "blanks": lambda text: ("\n" + text.replace(" ", "\t").replace("\n", " \n\n  ")).encode(),
    "no final newline": lambda text: text.rstrip().encode(),
}
every_program = pytest.mark.parametrize("program", SAMPLES)


@every_program
@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_gives_the_same_answer_however_it_was_saved(program, form):
    text, flags, expected = SAMPLES[program]
    assert answer(program, SAVED_AS[form](text), *flags) == expected


@every_program
@pytest.mark.parametrize(
    "data",
    [b"", b"\x89PNG\0\xff\n", b"\xff\xfe1", b"\x1b[2J 1\n", b"9" * 5000 + b" 1\n", "² ²".encode()],
    ids=["empty", "binary", "cut utf-16", "escape", "long number", "superscript"],
)
def test_junk_gets_one_short_printable_line(program, data):
    line = complaint(program, data)
    assert "stdin" in line
    assert line.isprintable()
    assert len(line) < 200


@every_program
def test_an_oversized_input_is_refused(program):
    assert "limit of 1048576 bytes" in complaint(program, SAMPLES[program][0] + " " * 2**20)


@every_program
def test_imports_only_the_standard_library(program):
    nodes = list(ast.walk(ast.parse((ROOT / "puzzles" / f"{program}.py").read_text())))
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [name.name for node in nodes if isinstance(node, ast.Import) for name in node.names]
    assert {module.split(".")[0] for module in modules} <= sys.stdlib_module_names


def documented_examples():
    page = (ROOT / "docs" / "puzzles.md").read_text(encoding="utf-8")
    pattern = r"```console\n\$ python puzzles/(\w+)\.py([^\n<]*)(?:<<EOF\n(.*?)EOF)?\n(.*?)```"
    return re.findall(pattern, page, re.DOTALL)


@every_program
@pytest.mark.slow
def test_the_documented_examples_print_what_they_show(program):
    def comparable(output):
        return [re.sub(r"\d+ ?ms", "", line).rstrip() for line in output.splitlines()]

    examples = [example[1:] for example in documented_examples() if example[0] == program]
    assert examples
    for flags, data, shown in examples:
        assert comparable(answer(program, data, *flags.split())) == comparable(shown)
