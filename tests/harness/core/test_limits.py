"""Files that are too large or too deep get one line."""

import os

import pytest

from harness.core.config_reader import Table
from harness.core.errors import HarnessError
from harness.core.expressions import Expression
from tests.harness.project import posix_only


@posix_only  # where such a file takes no room
@pytest.mark.parametrize(
    "name", ["big.h", "main.cpp", "a.rs", "Cargo.toml", "ahc.toml", "in/0000.txt", "seeds.txt"]
)
def test_a_huge_file_is_refused(here, name):
    here.contest()
    here.write("main.cpp", '#include "big.h"')
    here.write("seeds.txt", "0")
    os.truncate(here.write(name, ""), 5 << 30)
    line = here.ahc("--seeds", "seeds.txt", code=2).stderr.splitlines()[-1]
    assert name in line and "MiB" in line


@pytest.mark.parametrize("depth", [150, 100_000])
def test_deep_documents_are_refused(depth):
    lists, key = "[" * depth + "]" * depth, "a." * depth + "a"
    tables = "{a=" * depth + "1" + "}" * depth
    for text in f"x = {lists}", f"x = {tables}", f"{key} = 1", f"[{key}]":
        with pytest.raises(HarnessError, match=r"f: .* nested"):
            Table.from_toml(text, "f")
    with pytest.raises(HarnessError, match=r"f: .* nested"):
        Table.from_json(f'{{"x": {lists}}}', "f")


def test_a_number_of_thousands_of_digits_is_refused():
    with pytest.raises(HarnessError, match="digits"):
        Table.from_toml("x = " + "1" * 5000, "f")


def test_the_deepest_expression_that_fits_has_a_value():
    assert Expression.parse("x=" + "(" * 99 + "N" + ")" * 99).value({"N": 2}) == 2
    assert Expression.parse("x=" + "-" * 199 + "N").value({"N": 2}) == -2
