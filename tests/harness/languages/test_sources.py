"""The files of a snapshot, which decide the identity of a study."""

import json
import os
import subprocess
import sys

from harness.contests import ahc_toml
from harness.core.snapshot import Snapshot
from harness.languages import with_dependencies

CONFIG = 'solve = "./a"\ninput = "in"\nbuild = "g++ -I ../inc -iquote../quoted main.cpp && make"\n'
TAKEN = {
    "p/main.cpp": '// #include "../comment.h"\r\n#if 0\r\n#include <hidden>\r\n#endif\r\n'
    '#include "q.hxx"\r\n#include <made.h>\r\n#include <vector>',
    "p/Makefile": "LIB = ../make\nall:\n\tg++ -I$(LIB) main.cpp",
    "comment.h": "",
    "inc/hidden": '#include "deep.ipp"',
    "inc/deep.ipp": "",
    "quoted/q.hxx": "",
    "make/made.h": "",
    "p/Cargo.toml": 'far = { path = "../far" }',
    "p/src/main.rs": '#[path = "../../m.rs"] mod m; // include_str!("t.txt")',
    "p/src/t.txt": "",
    "m.rs": "mod child;",
    "m/child.rs": "",
    "far/Cargo.toml": "",
    "far/tools/x.rs": "",
    **{f"p/{name}": "" for name in ("a.py", "b.pyx", "c.go", "d.hh", "go.mod", "rust-toolchain")},
}
LEFT = [
    *("inc/unused.h", "far/target/x.rs", "p/notes.txt", "p/unused.ipp", "p/unused.C", "p/.sh"),
    *("p/tools/gen.rs", "p/.git/a.py", "p/env/pyvenv.cfg", "p/env/a.py", "p/results/a.py"),
]
RELEASED = """
import json, pathlib, sys
from harness.contests import ahc_toml
print(json.dumps(list(ahc_toml.parse(sys.argv[1]).snapshot(pathlib.Path(sys.argv[2])).files)))
"""


def write(folder, files):
    Snapshot({name: text.encode() for name, text in files.items()}).write(folder)


def test_a_snapshot_has_the_files_that_the_release_took(tmp_path, release):
    write(tmp_path, TAKEN | dict.fromkeys(LEFT, ""))
    names = set(ahc_toml.parse(CONFIG).snapshot(tmp_path / "p").files)
    assert names == {os.path.relpath(name, "p").replace("\\", "/") for name in TAKEN}
    argv = [sys.executable, "-c", RELEASED, CONFIG, tmp_path / "p"]
    assert names == set(json.loads(subprocess.check_output(argv, cwd=release("1e66568"))))


def test_an_include_that_a_comment_or_a_line_break_splits_is_followed(tmp_path):
    write(tmp_path, {"m.cpp": '#include \\\r\n "a.h"\n#include /**/ "b.h"', "a.h": "", "b.h": ""})
    found = with_dependencies(tmp_path, [tmp_path / "m.cpp"], [])
    assert {path.name for path in found} == {"m.cpp", "a.h", "b.h"}
