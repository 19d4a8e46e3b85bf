"""Finding a C++ solver's other translation units."""

from pathlib import Path

import pytest

from harness.languages.cpp.parts import include_folders, translation_units

A, B = '#include "a.h"\n', '#include "b.h"\n'
PAIR = {"a.h": "", "a.cpp": A}


@pytest.mark.parametrize(
    ("main", "files", "expected"),
    [
        (A, PAIR, "a.cpp"),
        (A, PAIR | {"a.cpp": A + B, "b.h": "", "b.cc": B}, "a.cpp b.cc"),
        (A, {"a.h": f"#ifndef A\n#define A\n{B}#endif", "b.h": "", "b.cpp": B}, "b.cpp"),
        (A, {"include/a.h": "", "src/a.cpp": A}, "src/a.cpp"),
        (f"\ufeff{A}".replace("\n", " \r\n"), PAIR | {"a.cpp": f"\ufeff{A.strip()}"}, "a.cpp"),
        (f'{A}// #include "a.cpp"', PAIR, "a.cpp"),
        (f'{A}#include "a.cpp"', PAIR, ""),
        (A, PAIR | {"a.h": '#include "a.cpp"'}, ""),
        (f"// {A}", PAIR, ""),
        (f"#ifdef LOCAL\n{A}#endif", PAIR, ""),
        (A, PAIR | {"a.cpp": A + "int main() {}"}, ""),
        (A, PAIR | {"a.cpp": "int unrelated;"}, ""),
    ],
)
def test_only_the_implementation_of_a_used_header_is_a_unit(
    tmp_path, monkeypatch, main, files, expected
):
    monkeypatch.chdir(tmp_path)
    for name, text in (files | {"main.cpp": main}).items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(text.encode())
    units = translation_units(Path("main.cpp"))
    assert [unit.as_posix() for unit in units] == ["main.cpp", *expected.split()]
    assert include_folders(units) == [Path("include")] * ("include/a.h" in files)
