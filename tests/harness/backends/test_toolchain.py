"""A build is made again when the machine would make another program, and only then."""

import os
import shutil
import time

import pytest

from harness.backends import notices
from tests.harness.project import posix_only, scores

pytestmark = [pytest.mark.slow, posix_only]
needs_cargo = pytest.mark.skipif(not shutil.which("cargo"), reason="no cargo")


def program(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def compiler(path, score):
    program(path, f'[ "$1" = --version ] && echo {score} || echo "echo Score = {score}" > made')


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A folder that is first on PATH."""
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("CXX", raising=False)
    return tmp_path / "bin"


@pytest.mark.parametrize("build", ["g++", "env A=1 g++", "sh build.sh", "make"])
def test_a_shim_that_gets_another_target(here, folder, build):
    if not shutil.which(build.split()[0]):
        pytest.skip("not installed")
    here.contest(build=build, solve="sh made")
    here.write("build.sh", "g++")
    here.write("Makefile", "all:\n\t$(CXX)")
    program(folder / "g++", f'exec {folder}/target "$@"')
    for number in 1, 2:
        compiler(folder / "target", number)
        assert scores(here.run("0")) == [number]


def test_only_variables_that_a_build_reads_make_a_new_one(here, folder, monkeypatch, told):
    here.contest(build="sh build.sh", solve="sh made")
    here.write("build.sh", 'cd $PWD; echo "echo Score = 1$OWN" > made')
    here.run("0")
    builds = []
    for name in "CXXFLAGS", "OWN", "CARGO_PROFILE_RELEASE_LTO", "GOOGLE_KEY", "CARGO_TERM_COLOR":
        monkeypatch.setenv(name, "1")
        monkeypatch.setenv("PATH", f"{folder / name}{os.pathsep}{os.environ['PATH']}")
        told.clear()
        here.run("0")
        builds.append(len(told.of(notices.BuildingSolver)))
    assert builds == [1, 1, 1, 0, 0]


def test_the_champion_gets_the_new_compiler_too(here, folder):
    here.contest(build="g++", solve="sh made", seeds="0-19")
    compiler(folder / "g++", 1)
    here.ahc("try")
    compiler(folder / "g++", 2)
    here.solver("# edited")
    assert here.ahc("try").stdout.splitlines()[-1].startswith("SAME")


def test_the_copy_gets_the_rust_settings_of_the_projects_folders(here, tmp_path, monkeypatch):
    monkeypatch.setenv("RUSTUP_HOME", str(tmp_path))
    monkeypatch.delenv("RUSTUP_TOOLCHAIN", raising=False)
    here.contest(build="sh build.sh", solve="sh made", sources=["build.sh", "sub/main.rs"])
    here.write("build.sh", 'echo "echo Score = $(cat sub/rust-toolchain)$RUSTUP_TOOLCHAIN" > made')
    here.write("sub/main.rs", "")
    for number in 1, 2:
        here.write("sub/rust-toolchain", str(number))
        assert scores(here.run("0")) == [number]
    here.write("../settings.toml", f"[overrides]\n'{here.folder.resolve()}' = '5'")
    assert scores(here.run("0")) == [25]


@needs_cargo
def test_cargo_with_settings_above_the_project_and_a_cache_from_the_future(here, monkeypatch):
    monkeypatch.delenv("RUSTFLAGS", raising=False)
    build = "cargo install --offline --debug --path . --root . --target-dir {cache}"
    here.contest(build=build, solve="bin/a", sources=["Cargo.toml", "src"])
    here.write("Cargo.toml", '[package]\nname = "a"\nversion = "0.1.0"\n[workspace]')
    code = 'fn main() { println!("Score = {}", N + cfg!(more) as i32); }'
    here.write("src/main.rs", code.replace("N", "10"))
    assert scores(here.run("0")) == [10]
    for path in (here.folder / "results/builds/cache").rglob("*"):
        os.utime(path, (time.time() + 9999,) * 2)
    here.write("src/main.rs", code.replace("N", "20"))
    assert scores(here.run("0")) == [20]
    here.write("../.cargo/config.toml", '[build]\nrustflags = ["--cfg", "more"]')
    assert scores(here.run("0")) == [21]
