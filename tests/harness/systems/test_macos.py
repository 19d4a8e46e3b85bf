"""What is done for a Mac, against stand-ins for its programs."""

import os
import shutil
import struct
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from harness.languages.cpp import compiler
from harness.languages.cpp.choosing import choose_compiler
from harness.systems import system
from tests.harness.project import INIT, needs_cpp, scores

if sys.platform != "linux":
    pytest.skip("the stand-ins are for Linux", allow_module_level=True)

from harness.systems.macos import MacOS

GCC = shutil.which("g++")
APPLE = """\
for word; do
    if [ -f "$word" ] && grep -q 'bits/stdc++.h' "$word"; then
        echo "$word:1:10: fatal error: 'bits/stdc++.h' file not found" >&2; exit 1
    fi
done
"""


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Write a script into a PATH that has no other compiler."""
    (folder := tmp_path / "bin").mkdir()
    for name in "as", "ld", "grep", "git":
        (folder / name).symlink_to(shutil.which(name) or name)
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.delenv("CXX", raising=False)

    def write(name, body):
        (path := folder / name).parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return path.resolve()

    yield write
    compiler.cpp_flags.cache_clear()
    compiler.further_flags.cache_clear()


def test_the_newest_working_gcc_comes_before_apples_compiler(program, monkeypatch):
    program("g++", APPLE)
    assert choose_compiler() == "g++"
    homebrew = program("../homebrew/g++-9", "")
    monkeypatch.setattr(system, "compiler_folders", [str(homebrew.parent), "/absent"])
    assert choose_compiler() == str(homebrew)
    program("g++-14", "")
    program("g++-15", "exit 1")
    assert choose_compiler() == "g++-14"
    program("g++", "")
    assert choose_compiler() == "g++"
    monkeypatch.setenv("CXX", "ccache g++-9")
    assert compiler.compile_command(choose_compiler())[:2] == ("ccache", "g++-9")


@needs_cpp
@pytest.mark.slow
def test_init_says_what_to_install_and_then_takes_it(here, program, monkeypatch):
    program("g++", APPLE)
    here.write("in/0000.txt", "1\n")
    here.write("main.cpp", '// bits/stdc++.h\n#include <cstdio>\nint main() { puts("Score = 5"); }')
    words = *INIT, "--inputs", "in"
    assert "brew install gcc" in here.error(*words)
    monkeypatch.setenv("CXX", "absent++")
    assert "absent++" in here.error(*words)
    monkeypatch.delenv("CXX")
    program("g++-15", f'exec {GCC} "$@"')
    here.ahc(*words)
    config = tomllib.loads(Path("ahc.toml").read_text())
    assert config["build"].startswith("g++-15 ")
    assert config["debug_build"].startswith("g++-15 ")
    assert scores(here.run("0")) == [5]


def test_a_build_that_names_apples_compiler_says_what_to_install(here, program):
    program("g++", APPLE)
    here.write("main.cpp", "#include <bits/stdc++.h>\n")
    here.contest(build="g++ main.cpp", solve="./a.out")
    assert "brew install gcc" in here.ahc("--seeds", "0", code=2).stderr


@pytest.mark.parametrize(("sysctl", "fast"), [("echo 4", 4), ("exit 1", 10)])
def test_only_the_first_performance_level_is_fast(program, monkeypatch, sysctl, fast):
    monkeypatch.setattr("psutil.cpu_count", lambda logical=True: 10)
    program("sysctl", f'[ "$*" = "-n hw.perflevel0.physicalcpu" ] && {sysctl}')
    assert sum(core.is_fast for core in MacOS().cores()) == fast


def mach_o(stack, kind=2):
    header = struct.pack("<8I", 0xFEEDFACF, 0x100000C, 0, kind, 2, 48, 0, 0)
    uuid, main = struct.pack("<II16x", 0x1B, 24), struct.pack("<IIQQ", 0x80000028, 24, 99, stack)
    return header + uuid + main


def test_a_built_program_gets_a_stack_and_is_signed_again(program, tmp_path):
    program("codesign", 'printf signed >>"$4"')
    files = {"a": mach_o(0), "b": mach_o(1 << 30), "c.dylib": mach_o(0, 6), "d": mach_o(0)[:60]}
    (folder := tmp_path / "build/deep").mkdir(parents=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
        (folder / name).chmod(0o755)
    MacOS().enlarge_stacks(folder.parent, 1024)
    files |= {"a": mach_o(512 << 20) + b"signed"}
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == files
    assert os.access(folder / "a", os.X_OK)


@pytest.fixture
def built_on_a_mac(here, monkeypatch):
    """Make a contest whose build also writes a Mac's program `a` with this stack."""
    monkeypatch.setattr(system, "enlarge_stacks", MacOS().enlarge_stacks)

    def contest(stack, body="score(1)"):
        write = f"pathlib.Path('a').write_bytes({mach_o(stack)!r}); os.chmod('a', 0o755)"
        here.write("link.py", f"import os, pathlib; {write}")
        here.contest(body, build="{python} -S link.py", sources=["*.py"])

    return contest


@pytest.mark.parametrize("cause", ["detritus not allowed", "exit code 1", "Exec format error"])
def test_a_failed_signing_stops_each_run_until_the_linker_gives_the_stack(
    here, program, built_on_a_mac, cause
):
    said = "echo replacing >&2; echo detritus not allowed >&2;" * cause.startswith("detritus")
    codesign = program("codesign", f"{said} exit 1")
    if cause == "Exec format error":
        codesign.write_text("")
    built_on_a_mac(0)
    for _ in range(2):
        line = here.ahc("--seeds", "0", code=2).stderr.splitlines()[-1]
        assert f"/a: cannot give it a large stack, since codesign failed: {cause};" in line
    built_on_a_mac(int(line.partition("-Wl,-stack_size,")[2], 16))
    assert scores(here.run("0")) == [1]


def test_a_build_that_is_tried_again_gets_the_stack_again(here, program, built_on_a_mac):
    program("codesign", "")
    built_on_a_mac(0)
    phase = "import numba\nif sys.argv[-1] == 'ONLINE_JUDGE': sys.exit(1)\n"
    here.write("numba.py", "")
    here.script("main.py", phase + "score(int.from_bytes(open('a', 'rb').read()[-8:], 'little'))")
    for _ in range(2):
        report = here.run("0")
        assert any("the build failed" in warning for warning in report["warnings"])
        assert scores(report) == [512 << 20]


def test_the_supervisor_starts_with_the_hard_limit_as_its_stack():
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_STACK, (8 << 20, 65520 << 10))

    ask = "import resource; print(resource.getrlimit(resource.RLIMIT_STACK)[0])"
    argv = [*MacOS().supervisor_start()[0], "-Sc", ask]
    assert int(subprocess.check_output(argv, preexec_fn=limit)) == 65520 << 10
