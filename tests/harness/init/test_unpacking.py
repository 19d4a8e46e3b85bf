"""Unpacking the tools: nothing outside the project, and nothing overwritten."""

import errno
import stat
import zipfile
from pathlib import Path

import pytest

from harness.core.errors import HarnessError
from harness.init import notices, unpacking
from harness.init.unpacking import bring_tools
from tests.harness.init.shapes import listing, write_zip
from tests.harness.project import INIT, posix_only

pytestmark = pytest.mark.usefixtures("here")

FILES = {"tools/Cargo.toml": "new", "tools/src/bin/gen.rs": "", "tools/in/0000.txt": "1"}


def link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


@pytest.mark.parametrize(
    "name", ["../x", "tools/../../x", "tools\\..\\..\\x", "C:x", link("tools/x")]
)
def test_a_member_that_could_leave_the_project_stops_everything(here, name):
    write_zip("../t.zip", FILES | {name: ".."})
    assert "t.zip" in here.error(*INIT, "../t.zip")
    assert listing() == []


def test_an_absolute_name_is_refused(here):
    with pytest.raises(HarnessError, match="outside the project"):
        bring_tools(write_zip(Path("../t.zip"), FILES | {str(here.marks / "x"): ""}))
    assert listing(here.marks) == []


@posix_only
def test_nothing_is_written_through_a_link(here):
    Path("tools").mkdir()
    Path("tools/in").symlink_to(here.marks)
    with pytest.raises(HarnessError, match="a link leads out"):
        bring_tools(write_zip(Path("../t.zip"), FILES))
    assert (listing(here.marks), listing("tools")) == ([], ["in"])


@pytest.mark.parametrize(("limit", "value"), [("MAX_MIB", 1), ("MAX_FILES", 3)])
def test_a_zip_past_a_limit_is_refused(monkeypatch, limit, value):
    monkeypatch.setattr(unpacking, limit, value)
    with pytest.raises(HarnessError, match="over the limit"):
        bring_tools(write_zip(Path("../t.zip"), FILES | {"tools/big": bytes(2 << 20)}))
    assert listing() == []


def test_a_broken_or_foreign_zip_gets_one_line(here):
    whole = write_zip(Path("../t.zip"), FILES).read_bytes()
    for content in b"", whole[:-30], whole[:46] + b"\xff\xff" + whole[48:]:
        Path("../t.zip").write_bytes(content)
        assert "not a whole zip" in here.error(*INIT, "../t.zip")
    assert "no tools are there" in here.error(*INIT, write_zip("../t.zip", {"a.txt": ""}))
    assert "no such zip" in here.error(*INIT, "cobol")
    assert listing() == []


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_copy_that_is_cut_short_leaves_no_tools(monkeypatch, told, is_killed):
    def copy(source, target):
        target.write_text("n")
        raise OSError(errno.ENOSPC, "No space left on device")

    write_zip(Path("tools.zip"), FILES)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr("shutil.copy", copy)
        if is_killed:
            patch.setattr("shutil.rmtree", lambda *_, **__: None)
        bring_tools(None)
    assert "tools" not in listing()
    bring_tools(None)
    assert Path("tools/Cargo.toml").read_text() == "new" and not told.of(notices.KeptOwnFiles)
    assert listing() == ["tools", "tools.zip"]


def test_a_file_that_is_there_is_kept_with_a_warning(here, told):
    mine = here.write("tools/Cargo.toml", "mine")
    bring_tools(write_zip(Path("../t.zip"), FILES))
    assert (mine.read_text(), Path("tools/in/0000.txt").read_text()) == ("mine", "1")
    assert [each.names for each in told.of(notices.KeptOwnFiles)] == [["tools/Cargo.toml"]]


@pytest.mark.parametrize("top", ["", "tools/", "tools_x86_64/"])
def test_a_lone_zip_in_the_folder_becomes_tools(top):
    write_zip("a1b2.zip", {name.replace("tools/", top): text for name, text in FILES.items()})
    write_zip("photos.zip", {"a.png": ""})
    assert bring_tools(None) == Path("tools")
    assert listing("tools") == ["Cargo.toml", "in", "src"]


def test_a_folder_is_used_where_it_is_or_copied_in(here):
    for name in "official/Cargo.toml", "../down/tools/Cargo.toml", "../down/tools/target/junk":
        here.write(name, "")
    assert bring_tools(Path("official")) == Path("official")
    assert bring_tools(Path("../down")) == Path("tools")
    assert listing("tools") == ["Cargo.toml"]


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_zip_damaged_anywhere_gets_one_line(here, method):
    with zipfile.ZipFile("tools.zip", "w", method) as archive:
        archive.writestr("notes/a.txt", str(list(range(100))))
    whole = Path("tools.zip").read_bytes()
    for start in range(0, len(whole), 5):
        Path("tools.zip").write_bytes(whole[:start] + b"\xff" * 5 + whole[start + 5 :])
        assert here.error(*INIT).startswith("ahc: tools.zip: "), start
