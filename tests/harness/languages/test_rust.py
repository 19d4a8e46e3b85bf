"""Packing Rust, checked with the real compiler."""

import shutil

import pytest

from tests.harness.packing.support import packed, refusal, set_up

pytestmark = [
    pytest.mark.skipif(not shutil.which("cargo"), reason="cargo is not installed"),
    pytest.mark.slow,
]
BUILD = "cargo install --quiet --offline --path . --root . --target-dir {cache}"


def manifest(name, rest=""):
    return f'[package]\nname = "{name}"\nversion = "0.1.0"\nedition = "2021"\n{rest}'


def main(value, head=""):
    return f'{head}\nfn main() {{ println!("Score = {{}}", {value}); }}\n'


def rust(here, files, rest="", options=""):
    files = {"Cargo.toml": manifest("a", rest)} | files
    set_up(here, files, build=f"{BUILD} {options}", solve="./bin/a")


def test_modules_in_all_their_forms(here):
    head = r"""
    // mod missing;
    /* /* nested */ mod missing; */
    const TEXT: (&'static str, &str, char) = (r#" " mod missing; "#, "\" mod missing;", '"');
    #[macro_use] mod macros;
    pub(crate) mod flat;
    pub mod folder ;
    mod inline { pub mod r#type; #[path = "p.rs"] pub mod q; }
    #[allow(unused)] #[path = "../../above/x.rs"] pub(crate) mod moved;
    #[cfg(test)] mod tests;
    include!("items.rs");
    """
    value = """one!() + flat::child::V + flat::near::V + folder::child::V + inline::r#type::V
        + inline::q::V + moved::V + ITEM + 2 * include!("sum.rs")
        + include_str!("text.txt").len() + std::include_bytes!("b.bin")[4] as usize"""
    files = {
        "src/main.rs": main(value, head),
        "src/macros.rs": "macro_rules! one { () => { 1 } } // no newline",
        "src/flat.rs": b"\xef\xbb\xbf#![allow(unused)]\r\npub mod child;\r\n"
        b'#[path = "n.rs"] pub mod near;',
        "src/folder/mod.rs": "//! Its own comment.\npub mod child;",
        "src/items.rs": "const ITEM: usize = 1000;",
        "src/sum.rs": "1 + 2",
        "src/text.txt": 'a"\\\r\n',
        "src/b.bin": b"'\"\\\0\xff",
    }
    others = "flat/child", "n", "folder/child", "inline/type", "inline/p"
    files |= {f"src/{name}.rs": "pub const V: usize = 10000;" for name in others}
    rust(here, files | {"../above/x.rs": "pub const V: usize = 300000;"})
    assert packed(here)[::2] == (1 + 50000 + 300000 + 1000 + 6 + 5 + 255, "")


@pytest.mark.parametrize(
    "start", ["use my_lib::{twice, a::f};", "#[macro_use] extern crate my_lib; use my_lib::a::f;"]
)
def test_the_library_of_a_program_in_bin_and_a_local_crate(here, start):
    head = f"//! Mine.\n#![allow(unused)]\n{start}\nmod m {{ pub use ::my_lib::ONE; }}"
    files = {
        "Cargo.toml": manifest("my-lib", '[dependencies]\nfar = { path = "../far" }'),
        "src/bin/a.rs": main("twice!(f()) + m::ONE + my_lib::twice!(100) + far::TEN", head),
        "src/bin/b.rs": main("0"),
        "src/lib.rs": "pub mod a;\npub const ONE: i32 = 1;\n"
        "#[macro_export] macro_rules! twice { ($x:expr) => { $crate::ONE * 2 * $x } }",
        "src/a.rs": "use crate::twice;\npub fn f() -> i32 { twice!(far::TEN) }",
        "../far/Cargo.toml": manifest("far"),
        "../far/src/lib.rs": "pub const TEN: i32 = 10;",
    }
    rust(here, files)
    assert packed(here)[::2] == (40 + 1 + 200 + 10, "")


def test_a_crate_of_the_judges_stays_a_crate(here):
    files = {
        "src/main.rs": main("rand::FOUR"),
        "../rand/Cargo.toml": manifest("rand"),
        "../rand/src/lib.rs": "pub const FOUR: i32 = 4;",
    }
    rust(here, files, '[dependencies]\nrand = { path = "../rand", version = "0.1" }')
    score, text, warnings = packed(here)
    assert (score, text) == (4, files["src/main.rs"])
    assert "rand 0.1, but the judge has 0.9" in warnings


def test_a_feature_is_off_on_the_judge(here):
    files = {"src/main.rs": main('1 + cfg!(feature = "wide") as i32')}
    rust(here, files, '[features]\nlocal = ["wide"]\nwide = []', "--features local")
    assert refusal(here).endswith("add --ignore wide\n")
    assert packed(here, "--ignore", "wide")[0] == 1


def test_code_that_the_judges_edition_rejects_gets_a_warning(here):
    files = {"main.rs": main("m::gen()", "mod m;"), "m.rs": "pub fn gen() -> i32 { 3 }"}
    set_up(here, files, build="rustc --edition=2021 -o a.exe main.rs", solve="./a.exe")
    score, _, warnings = packed(here)
    assert score == 3 and "not in the judge's edition" in warnings


@pytest.mark.parametrize(
    ("head", "files", "rest", "cause"),
    [
        ("use rayon::prelude::*;", {}, '[dependencies]\nrayon = "1"', "rayon: the judge has no"),
        ("mod gone;", {}, "", "src/main.rs: line 1: mod gone"),
        ('#[path = "main.rs"] mod again;', {}, "", "includes itself"),
        ('#[cfg_attr(unix, path = "u.rs")] mod m;', {}, "", "cfg_attr"),
        ('include!(concat!("a", ".rs"));', {}, "", "only with a plain path"),
        ("", {"build.rs": ""}, "", "a build script"),
    ],
)
def test_what_cannot_be_packed(here, head, files, rest, cause):
    rust(here, {"src/main.rs": main(1, head)} | files, rest)
    assert cause in refusal(here)
