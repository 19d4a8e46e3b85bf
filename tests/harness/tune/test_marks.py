"""Marked lines in a solver's own source: reading them, and tuning them with the real command."""

import json
import shutil
import sys

import pytest

from harness.contests.parameters.marks import read_marks, with_values
from harness.core.errors import HarnessError
from tests.harness.contests import test_pahcer
from tests.harness.project import needs_cpp

REAL, WHOLE = " tune [log 0.1 10]", " tune [int 5 200]"


@pytest.mark.parametrize(
    ("line", "old", "value", "new"),
    [
        ("constexpr double X = 2.5;  //" + REAL, "2.5", 3.0, "3.0"),
        ("const X: usize = 30; //" + WHOLE, "30", 7, "7"),
        ("pub const X: f32 = 2f32; //" + REAL, "2f", 0.25, "0.25f"),
        ("    let mut X = 1_0_u64; //" + WHOLE, "1_0_", 17, "17_"),
        ("static constexpr float X{.5f}; /*" + REAL + " */", ".5f", 1.5, "1.5f"),
        ("const std::int64_t X = 1'00LL; //" + WHOLE + " of the beam", "1'00", 9, "9"),
        ("#define X 0x1f //" + WHOLE, "0x1f", 32, "0x20"),
        ("X: float = 1e-3  # tune [log 1e-9 1]", "1e-3", 1e-7, "1.0e-07"),
        ("        self.X = -2.  # tune [float -5, 5]", "-2.", 4.0, "4.0"),
        ('    "X": 30,  #' + WHOLE, "30", 6, "6"),
        ("double X = 30.0; //" + WHOLE, "30.0", 6, "6.0"),
        ("int X = 1e2; // tune [int 1e1 1e3]", "1e2", 55, "55.0"),
        ("int X = 30; // tune [log 1 1000]", "30", 500, "500"),
        ("var X float64 = 2.5 //" + REAL, "2.5", 0.5, "0.5"),
        ("X = 30 #\u3000Tune:\xa0[int 5 200]", "30 ", 31, "31 "),
        ("X := 30 //" + WHOLE, "30", 31, "31"),
        ("X = 30 --" + WHOLE, "30", 31, "31"),
    ],
)
def test_a_literal_keeps_its_type_and_suffix(line, old, value, new):
    text, file = f"first\r\n{line}  \r\nlast", "a.go" if line.startswith("var") else "a.txt"
    assert [(mark.parameter.name, mark.line) for mark in read_marks(text, file)] == [("X", 2)]
    edited = with_values(text, file, {"X": value})
    assert edited == text.replace(old, new, 1)
    assert read_marks(edited, file)[0].parameter.default == value


@pytest.mark.parametrize(
    "line", ["// int X = 30; //" + WHOLE, "# X = 30  #" + WHOLE, "tune[0] = 1"]
)
def test_a_comment_or_other_code_is_no_mark(line):
    assert read_marks(line, "a") == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("int X = 1 << 5; //" + WHOLE, "one name one number"),
        ("int X = Y + 30; //" + WHOLE, "one name one number"),
        ("int X = 6, Y = 30; //" + WHOLE, "one name one number"),
        ("X += 30; //" + WHOLE, "one name one number"),
        ("ok = X == 30; //" + WHOLE, "one name one number"),
        ("if X <= 30: #" + WHOLE, "one name one number"),
        ("return 30; //" + WHOLE, "one name one number"),
        ("a[0] = 30; //" + WHOLE, "one name one number"),
        ("X = 30 # tune [itn 5 200]", "expected `tune [float|log|int LOW HIGH]`"),
        ("X = 30 # tune [int 5 200", "expected `tune"),
        ("X = 2 #" + REAL, "write 2.0"),
        ("X = 030 #" + WHOLE, "may be octal"),
        ("X = 3 #" + WHOLE, "X: the default 3 is outside"),
        ("X = 30.5 #" + WHOLE, "must be a whole number"),
    ],
)
def test_a_bad_mark_is_named_with_its_line(line, message):
    with pytest.raises(HarnessError, match=r"^a\.py: line 2: ") as raised:
        read_marks(f"\n{line}", "a.py")
    assert message in str(raised.value)


CPP = """\
#include <cstdio>\r
#include "../lib/width.hpp"\r
constexpr float HEAT = 2.5f;  // tune [float 0 10] 温度\r
static_assert(WIDTH % 5 != 1, "no such width");\r
int table[WIDTH];\r
int main() { printf("Score = %d", int(sizeof table / 4 * 100 + HEAT)); }"""


@needs_cpp
@pytest.mark.slow
def test_compile_time_constants_are_tuned_and_applied_and_leave_no_builds(tuner):
    project = tuner.project
    project.contest(sources=["main.cpp"], build="g++ -o main.exe main.cpp", solve="./main.exe")
    header = project.write("../lib/width.hpp", "const int WIDTH = 2; // tune [int 1 99]\n")
    (project.folder / "main.cpp").write_bytes(CPP.encode("utf-8-sig"))
    found = tuner.json("--seeds 0-1 --trials 8 --apply")
    width, heat = (found["best_parameters"][name] for name in ("WIDTH", "HEAT"))
    assert found["validation"]["gain"] == int(100 * width + heat) - 202 > 0
    assert header.read_text() == f"const int WIDTH = {width}; // tune [int 1 99]\n"
    applied = CPP.replace("2.5f", f"{heat}f").encode("utf-8-sig")
    assert (project.folder / "main.cpp").read_bytes() == applied
    assert list((project.folder / "results/builds/variants").iterdir()) == []
    assert project.run("0")["total"] == int(100 * width + heat)
    assert tuner.json("--trials 0")["study"] == found["study"]


@pytest.mark.slow
def test_a_value_that_does_not_build_fails_its_trial_and_no_build_meets_a_case(tuner):
    busy = "(marks / f'case{os.getpid()}').touch(); time.sleep(0.03)"
    done = "(marks / f'case{os.getpid()}').unlink()"
    body = f"X = 0.0  # tune [float 0 1]\n{busy}\nassert not (marks / 'building').exists()\n{done}"
    tuner.project.contest(f"{body}\nscore(1 + X)", build="{python} -S build.py")
    build = """
    mark("building"); time.sleep(0.05); met = list(marks.glob("case*"))
    (marks / "building").unlink()
    assert not met
    if float(open("main.py").read().split("X = ")[1].split()[0]) > 0.7: sys.exit("error: too large")
    """
    tuner.project.script("build.py", build)
    found = tuner.json("--seeds 0-2 --trials 7 --jobs 2")
    assert (
        0 < found["failed"] == tuner.stderr.count("the build failed: exit code 1: error: too large")
    )
    assert 0 < found["best_parameters"]["X"] <= 0.7


@pytest.mark.slow
def test_marks_and_tables_are_tuned_together(tuner):
    space = 'Y = {type = "int", low = 0, high = 9, default = 0}'
    tuner.contest("X = 0  # tune [int 0 9]\nscore(1 + 10 * X + int(env['Y']))", space)
    found = tuner.json("--seeds 0 --trials 4 --apply")
    best = found["best_parameters"]
    assert tuner.project.run("0")["total"] == 1 + 10 * best["X"] + best["Y"] == found["best_mean"]
    tuner.contest("Y = 0  # tune [int 0 9]", space)
    assert "ahc.toml, main.py: the parameter Y stands twice" in tuner.error()


def pahcer_folder(project):
    test_pahcer.set_up(project, "X = 90  # tune [int 1 99]\nprint(X + seed)")
    for seed in range(20):
        project.write(f"tools/in/{seed:04}.txt", f"{seed}\n")


@pytest.mark.slow
def test_in_a_pahcer_folder_trials_play_in_copies(tuner):
    pahcer_folder(tuner.project)
    found = tuner.json("--trials 4 --jobs 2")
    assert found["validation"]["gain"] == 90 - found["best_parameters"]["X"] > 0
    assert found["best_mean"] == found["best_parameters"]["X"] + 2
    assert "X = 90 " in (tuner.project.folder / "a.out").read_text()
    assert not (tuner.project.folder / "tools/out").exists()
    config = tuner.project.folder / "pahcer_config.toml"
    config.write_text(config.read_text().replace('"Min"', '"Max"'))
    assert "the contest changed" in tuner.error("--trials 0 --apply")


@pytest.mark.slow
def test_a_build_into_the_tools_folder_and_a_stray_copy_of_the_source_do_no_harm(tuner):
    pahcer_folder(tuner.project)
    tuner.project.write("pahcer_config.toml", test_pahcer.CONFIG.replace("a.out", "tools/a.out"))
    shutil.copy("main.py", "submit.py")
    found = tuner.json("--trials 3")
    assert found["validation"]["gain"] == 90 - found["best_parameters"]["X"] > 0
    assert "The marks in submit.py are left alone" in tuner.stderr
    assert "X = 90 " in (tuner.project.folder / "tools/a.out").read_text()


@pytest.mark.parametrize(
    ("build", "makefile"),
    [
        ("g++ '-I{project}/lib' main.cpp", ""),
        ("g++ -Ilib {project}/main.cpp", ""),
        ("make", "ROOT := FOLDER\nLIB = $(ROOT)/lib\na:\n\tg++ -I${LIB} main.cpp"),
    ],
)
def test_a_mark_that_the_build_would_read_from_the_real_file_is_refused(tuner, build, makefile):
    project = tuner.project
    project.contest(sources=["main.cpp", "Makefile"], build=build, solve="./a.out")
    project.write("Makefile", makefile.replace("FOLDER", str(project.folder)))
    project.write("main.cpp", '#include "b.h"\nint A = 1; // tune [int 1 9]')
    project.write("lib/b.h", "int B = 1; // tune [int 1 9]")
    assert "its marks cannot be tuned" in tuner.error()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="the test's cluster needs POSIX")
def test_on_a_cluster_and_with_where(project, tmp_path):
    from tests.harness.execution.test_cluster import Cluster

    cluster = Cluster(project, tmp_path / "cluster")
    words = f"tune -s 0-5 --trials 3 --fresh 5 --no-plot --features N --cluster {cluster.address}"
    try:
        pahcer_folder(project)
        in_place = project.json(*words.split(), "--where", "N>=4")
        project.contest("X = 90  # tune [int 1 99]\nscore(X + seed)", objective="min")
        apart = project.json(*words.split(), "--where", "N>=4")
    finally:
        cluster.machine.stop_everything()
    for found in in_place, apart:
        assert (found["seeds"], found["best_mean"]) == ("4-5", found["best_parameters"]["X"] + 4.5)
        assert found["validation"]["gain"] == 90 - found["validation"]["parameters"]["X"] != 0
    assert list((tmp_path / "cluster").rglob("variants/*")) == []


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("cargo"), reason="no cargo")
@pytest.mark.slow
def test_rust_trials_that_share_cargos_cache_each_get_their_own_program(tuner):
    build = "cargo install --offline --quiet --debug --path . --root . --target-dir {cache}"
    tuner.project.contest(sources=["Cargo.toml", "src"], build=build, solve="./bin/a")
    tuner.project.write("Cargo.toml", '[package]\nname = "a"\nversion = "0.1.0"\n')
    source = (
        'const N: usize = 1; // tune [int 1 99]\nfn main() { print!("Score = {}", [0; N].len()) }'
    )
    tuner.project.write("src/main.rs", source)
    found = json.loads(tuner.ahc("tune --seeds 0 --trials 3 --fresh 5 --jobs 1 --no-plot --json"))
    assert found["best_mean"] == found["best_parameters"]["N"] == found["validation"]["gain"] + 1
