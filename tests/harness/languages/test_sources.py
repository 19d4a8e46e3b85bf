"""The files of a snapshot, which decide the identity of a study."""

import json
import os
import subprocess
import sys

import pytest

from harness.contest.configs import ahc_toml
from harness.core.errors import HarnessError
from harness.core.snapshot import Snapshot
from harness.languages import with_dependencies
from tests.harness.project import posix_only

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


@pytest.fixture
def linked(tmp_path):
    """A project with a link to one folder of a library, whose headers include each other."""
    files = {
        "p/main.cpp": '#include "search/a.h"',
        "kit/search/a.h": '#include "../base/b.h"',
        "kit/base/b.h": '#include "../search/a.h"\n#include "../base/../c.h"',
        "kit/c.h": "the library's",
    }
    write(tmp_path, files)
    (tmp_path / "p/search").symlink_to("../kit/search")
    return tmp_path / "p", ahc_toml.parse('solve = "./a"\ninput = "in"\nsources = ["main.cpp"]')


@posix_only
@posix_only
def test_an_include_that_leaves_a_linked_folder_is_where_the_copy_looks(linked):
    project, contest = linked
    write(project, {"c.h": "another"})
    files = contest.snapshot(project).files
    assert set(files) == {"main.cpp", "search/a.h", "base/b.h", "c.h"}
    assert files["c.h"] == b"the library's"
    assert contest.source_path(project, "base/b.h").samefile(project.parent / "kit/base/b.h")


@posix_only
@posix_only
def test_two_files_that_would_share_a_place_in_the_copy_are_refused(linked):
    project, contest = linked
    write(project, {"main.cpp": '#include "search/a.h"\n#include "c.h"', "c.h": "another"})
    with pytest.raises(HarnessError, match="link the whole library"):
        contest.snapshot(project)
