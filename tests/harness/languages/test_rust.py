"""Packing Rust, checked with the real compiler."""

import os
import shutil
import subprocess

import pytest

from harness.languages import notices
from tests.harness.pack.support import packed, refusal, set_up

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


def test_a_local_copy_of_a_crate_of_the_judges_gives_way_to_the_judges(here, monkeypatch, told):
    files = {
        "src/main.rs": main("rand::V"),
        "../rand/Cargo.toml": manifest("rand"),
        "../rand/src/lib.rs": "pub const V: i32 = 4;",
    }
    vendor(here, monkeypatch, "rand", {"0.8.0": ""})
    rust(here, files, '[dependencies]\nrand = { path = "../rand", version = "0.1" }')
    assert "cannot get the judge's crates" in refusal(here)
    assert packed(here, "--ignore", "crates")[0] == 4
    vendor(here, monkeypatch, "rand", {"0.9.2": ""})
    assert packed(here)[:2] == (9, files["src/main.rs"]) and told.of(notices.CheckedWithJudgesCrate)


def test_a_variable_of_the_shell_that_the_compiler_reads(here, monkeypatch):
    monkeypatch.setenv("HEAT", "81")
    lone(here, main('env!("HEAT")'))
    assert refusal(here).endswith("add --ignore HEAT\n")


def test_a_feature_is_off_on_the_judge(here):
    files = {"src/main.rs": main('1 + cfg!(feature = "wide") as i32')}
    rust(here, files, '[features]\nlocal = ["wide"]\nwide = []', "--features local")
    assert refusal(here).endswith("add --ignore wide\n")
    assert packed(here, "--ignore", "wide")[0] == 1


def test_an_optional_crate_counts_only_if_a_feature_switches_it_on(here):
    files = {
        "src/main.rs": main("log::ONE", "mod log { pub const ONE: i32 = 1; }"),
        "../log/Cargo.toml": manifest("log"),
        "../log/src/lib.rs": "pub const ONE: i32 = 1;",
    }
    rest = '[dependencies]\nlog = { path = "../log", optional = true }'
    rust(here, files, rest)
    assert packed(here)[:2] == (1, files["src/main.rs"])
    rust(here, files | {"src/main.rs": main("log::ONE")}, rest, "--features log")
    assert "log_crate" in packed(here)[1]


def lone(here, text, flags="--edition=2021"):
    set_up(here, {"main.rs": text}, build=f"rustc {flags} -o a.exe main.rs", solve="./a.exe")


def rustc_is_newer_than(minor):
    return int(subprocess.check_output(["rustc", "-V"]).split(b".")[1]) > minor


@pytest.mark.parametrize(
    ("head", "cause"),
    [
        ("fn gen() {}", "reserved keyword `gen`"),
        ('#[cfg(atcoder)] compile_error!("not there");', "not there"),
    ],
)
def test_what_the_judges_settings_reject_is_refused(here, head, cause):
    if not rustc_is_newer_than(84):
        pytest.skip("this rustc lacks the judge's edition")
    lone(here, main(3, head))
    first, _, errors = refusal(here).partition("\n")
    assert "edition 2021 with `cargo fix --edition`" in first and cause in errors


def test_a_lint_that_the_judges_edition_denies_is_named_with_its_cure(here):
    if not rustc_is_newer_than(84):
        pytest.skip("this rustc lacks the judge's edition")
    code = main("*get()", "static mut N: i32 = 3; fn get() -> &'static i32 { unsafe { &N } }")
    lone(here, code)
    cure = refusal(here).partition("\n")[0].split("`")[1]
    here.write("main.rs", f"{cure}\n{code}")
    assert packed(here)[0] == 3


def test_a_function_that_is_newer_than_the_judges_rust(here, monkeypatch):
    if not rustc_is_newer_than(90) or not shutil.which("clippy-driver"):
        pytest.skip("needs Rust 1.91 or later, and clippy")
    text = main("3u32.strict_add(cfg!(atcoder) as u32)", "#![allow(warnings, clippy::all)]")
    lone(here, text, "--edition=2021 --cfg atcoder")
    assert "Rust 1.89.0, which lacks `strict_add" in refusal(here)
    here.write("bin/clippy-driver", "#!/bin/sh\nexit 1\n").chmod(0o755)
    monkeypatch.setenv("PATH", str(here.folder / "bin"), prepend=os.pathsep)
    assert "clippy did not run" in refusal(here)
    assert packed(here, "--ignore", "msrv")[0] == 4


def vendor(here, monkeypatch, name, versions, rest=""):
    """Give cargo a registry that holds this crate, with the code of each version."""
    for version, code in versions.items():
        folder = f"../vendor/{name}-{version}"
        here.write(f"{folder}/Cargo.toml", manifest(name, rest).replace("0.1.0", version))
        here.write(f"{folder}/src/lib.rs", f"pub const V: i32 = {version[2]}; {code}")
        here.write(f"{folder}/.cargo-checksum.json", '{"files": {}}')
    sources = '[source.crates-io]\nreplace-with = "v"\n[source.v]\ndirectory = "vendor"\n'
    monkeypatch.setenv("CARGO_HOME", str(here.write("../home/config.toml", sources).parent))


def test_a_crate_that_the_judge_lacks_counts_only_if_the_file_needs_it(here, monkeypatch):
    vendor(here, monkeypatch, "time", {"0.3.0": ""})
    rust(here, {"src/main.rs": main("time::V")}, '[dependencies]\ntime = "0.3"')
    assert "time: the judge has no crate of this name" in refusal(here)
    assert packed(here, "--ignore", "time")[0] == 3
    head = "use std::time; #[cfg(not(atcoder))] const _: i32 = ::time::V;"
    here.write("src/main.rs", main("time::Duration::from_secs(5).as_secs()", head))
    assert packed(here)[0] == 5


def test_a_crate_is_taken_in_the_judges_version(here, monkeypatch, told):
    vendor(here, monkeypatch, "rand", {"0.8.0": "pub fn old() {}", "0.9.2": ""})
    rust(here, {"src/main.rs": main("rand::V")}, '[dependencies]\nrand = "0.8"')
    assert packed(here)[0] == 9 and notices.CheckedWithJudgesCrate("rand", "0.8") in told
    here.write("src/main.rs", main("{ rand::old(); 1 }"))
    here.write("out.txt", "").unlink()
    assert "cannot find function `old`" in refusal(here)


def test_the_judges_exact_versions_and_features(here, monkeypatch):
    gated = '#[cfg(feature = "{0}")] pub const {1}: i32 = 20;'.format
    core = {"0.9.3": gated("os_rng", "OS"), "0.9.5": gated("os_rng", "OS") + "pub fn later() {}"}
    vendor(here, monkeypatch, "rand_core", core, "[features]\nos_rng = []\nstd = []")
    rest = '[features]\nserde = []\n[dependencies]\nrand_core = "0.9"'
    code = "pub use rand_core as inner;" + gated("serde", "SERDE")
    vendor(here, monkeypatch, "rand", {"0.9.2": code, "0.9.4": code + "pub fn later() {}"}, rest)
    rust(here, {"src/main.rs": ""}, '[dependencies]\nrand = {version="0.9", features=["serde"]}')
    for use in "rand::later", "rand::inner::later", "rand::SERDE":
        here.write("src/main.rs", main(1, f"use {use};"))
        first, _, errors = refusal(here).partition("\n")
        assert "rand =0.9.2" in first and f"unresolved import `{use}`" in errors


def test_names_that_a_library_shares_with_its_items(here):
    library = """
    extern crate alloc;
    extern crate self as me;
    pub const ONE: usize = 1;
    pub mod a { pub fn go() -> usize { alloc::vec![0; 10].len() * me::ONE } pub fn a() {} }
    #[macro_use] pub mod twice {
        #[macro_export] macro_rules! twice { ($x:expr) => { 2 * $x } }
        pub use twice as again;
        pub fn go() -> usize { twice!(50) }
    }
    #[macro_export] macro_rules! own { () => { 1000 } }
    macro_rules! line { () => { 0 } }
    #[cfg(test)] mod tests { #[macro_export] macro_rules! absent { () => {} } }
    pub mod time { pub const T: usize = 0; }
    """
    head = """
    use a::a;
    use ::a::twice;
    fn own() -> usize { ::a::own!() }
    macro_rules! own { () => { 10000 } }
    mod inherits { use super::*; pub fn go() -> usize { a::go() } }
    mod plain { use a; pub use a::ONE; }
    mod grouped { use {a, std::{time}}; pub const V: usize = a::ONE + a::time::T; }
    mod itself { use a::{self, ONE}; pub const V: usize = a::ONE + ONE; }
    mod block { pub fn go() -> usize { a::ONE + { use ::a::a; a::go() } } }
    """
    value = """a::go() + inherits::go() + plain::ONE + grouped::V + itself::V + block::go()
        + twice!(twice::go()) + twice::again!(1) + own() + own!() + (line!() > 0) as usize"""
    rust(here, {"src/lib.rs": library, "src/main.rs": main(value, head)})
    assert packed(here)[::2] == (10 + 10 + 1 + 1 + 2 + 11 + 200 + 2 + 1000 + 10000 + 1, "")


def test_a_member_of_a_workspace(here):
    inherits = '[package]\nname = "{}"\nversion.workspace = true\nedition.workspace = true\n'
    files = {
        "Cargo.toml": '[workspace]\nmembers = ["solver", "util", "other"]\nresolver = "2"\n'
        '[workspace.package]\nversion = "0.1.0"\nedition = "2021"\n'
        '[workspace.dependencies]\nutil = { path = "util" }\n'
        "[profile.release]\nlto = true\noverflow-checks = true\n",
        "solver/Cargo.toml": inherits.format("solver") + "[dependencies]\nutil.workspace = true",
        "solver/src/main.rs": main("util::<u8>() * util::SIX", "use util::util;"),
        "util/Cargo.toml": inherits.format("util"),
        "util/src/lib.rs": "pub const SIX: i32 = 6; pub fn util<T>() -> i32 { 1 }",
        "other/Cargo.toml": manifest("other"),
        "other/src/main.rs": main(1),
    }
    set_up(here, files, build="cargo build -q --offline --release", solve="target/release/solver")
    assert packed(here)[::2] == (6, "The judge will not have [profile.release]: overflow-checks.")


@pytest.mark.parametrize(
    ("head", "files", "rest", "cause"),
    [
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
