"""Rust solvers in the shapes that plain cargo or rustc builds."""

import shutil

import pytest

from harness.contest.loading import load_contest
from harness.languages.rust.cargo import stored_workspace
from tests.harness.project import INIT, scores

pytestmark = [
    pytest.mark.skipif(not shutil.which("cargo"), reason="cargo is not installed"),
    pytest.mark.slow,
]
SEVEN = 'fn main() { println!("Score = 7"); }'
USES_KIT = 'fn main() { println!("Score = {}", kit::SEVEN); }'
INHERITED = '[workspace.package]\nedition = "2021"\n'


def package(name, rest="", edition='edition = "2021"'):
    return f'[package]\nname = "{name}"\nversion = "0.1.0"\n{edition}\n{rest}'


def kit(folder):
    manifest = package("kit", edition="edition.workspace = true")
    return {f"{folder}/Cargo.toml": manifest, f"{folder}/src/lib.rs": "pub const SEVEN: i32 = 7;"}


ABOVE = {
    "../Cargo.toml": '[workspace]\nmembers = ["my contest", "last", "kit"]\n'
    f'default-members = ["last"]\n{INHERITED}[workspace.dependencies]\nkit.path = "kit"\n',
    "../last/Cargo.toml": package("last"),
    "../last/src/main.rs": SEVEN,
    "Cargo.toml": package("a", "[dependencies]\nkit.workspace = true", "edition.workspace = true"),
    "src/main.rs": USES_KIT,
} | kit("../kit")
SHAPES = {
    "a workspace above": ABOVE,
    "a workspace of folders": {
        "Cargo.toml": '[workspace]\nmembers = ["solver", "vis"]',
        "solver/Cargo.toml": package("solver"),
        "solver/src/main.rs": SEVEN,
        "vis/Cargo.toml": package("vis"),
        "vis/src/main.rs": "fn main() {}",
    },
    "a package that the workspace excludes": {
        "Cargo.toml": '[workspace]\nexclude = ["solver"]',
        "solver/Cargo.toml": package("solver", "[dependencies]\nkit.path = 'kit'"),
        "solver/src/main.rs": USES_KIT,
        "solver/kit/Cargo.toml": package("kit"),
        "solver/kit/src/lib.rs": "pub const SEVEN: i32 = 7;",
    },
    "a library in its own workspace": {
        "Cargo.toml": package("a", "[dependencies]\nkit = { path = '../kits/kit' }"),
        "src/main.rs": USES_KIT,
        "../kits/Cargo.toml": f'[workspace]\nmembers = ["*"]\n{INHERITED}',
    }
    | kit("../kits/kit"),
    "a program outside src": {
        "Cargo.toml": package("a", '[[bin]]\nname = "b"\npath = "code/b.rs"'),
        "code/b.rs": SEVEN,
    },
    "a lone file": {
        "my a.v2.rs": "mod o { pub mod p { pub mod r#type; } }\n#[cfg(atcoder)]\n"
        "fn main() { if let Some(n) = Some(o::p::r#type::N) && n > 0 "
        '{ println!("Score = {n}"); } }',
        "o/p/type.rs": "pub const N: i32 = 7;",
    },
}


def init(here, files, *words):
    for name, text in (files | {"in/0000.txt": "1"}).items():
        here.write(name, text)
    return here.json(*INIT, "--inputs", "in", *words)


@pytest.mark.parametrize("shape", SHAPES)
def test_it_is_built_and_the_users_files_stay(here, shape):
    found = init(here, SHAPES[shape])
    assert (found["not_played"], found["case"] and found["case"]["score"]) == (None, 7)
    assert all((here.folder / name).read_text() == text for name, text in SHAPES[shape].items())


def test_a_stored_source_has_its_workspace_but_not_the_other_members(here):
    init(here, ABOVE)
    source = load_contest().snapshot(here.folder)
    assert not any("last" in name for name in source.files)
    workspace = stored_workspace(source, ".")
    own = workspace.package_in(".")
    assert (workspace.folder, own.edition, own.binaries) == ("..", "2021", {"a": "src/main.rs"})
    assert own.dependencies == {"kit": {"path": "../kit"}}
    assert workspace.package_in("../kit").library == ("kit", "../kit/src/lib.rs")


def test_a_new_package_is_built_as_on_the_judge_but_for_lto(here, starter_without_crates):
    init(here, {}, "rust")
    here.write("src/main.rs", f"#[cfg(atcoder)]\n{SEVEN}")
    assert scores(here.run("0")) == [7]
    manifest = (here.folder / "Cargo.toml").read_text()
    assert 'edition = "2024"' in manifest and "lto" not in manifest
    assert (here.folder / "Cargo.lock").is_file()


@pytest.mark.release
def test_a_new_package_has_the_usual_crates(here):
    init(here, {}, "rust")
    body = 'proconio::input!(n: usize); println!("Score = {}", ac_library::pow_mod(7, 1, 9));'
    here.write("src/main.rs", f"use rand::Rng;\n#[proconio::fastout]\nfn main() {{ {body} }}")
    assert scores(here.run("0")) == [7]


def test_a_broken_manifest_gets_one_line(here):
    here.write("Cargo.toml", "[package]\nname = 3")
    here.write("src/main.rs", SEVEN)
    assert "Cargo.toml: cargo cannot read it" in here.error(*INIT)
