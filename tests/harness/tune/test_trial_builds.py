"""Tuning marked lines, for which each trial builds its own copy of the source."""

import json
import shutil
import sys

import pytest

from harness.tune import notices
from tests.harness.contest import test_pahcer
from tests.harness.project import needs_cpp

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
    build = "g++ -std=c++17 -o main.exe main.cpp"
    project.contest(sources=["main.cpp"], build=build, solve="./main.exe")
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
    tuner.contest("X = 0  # tune [int 0 9]\nX = 1  # tune [int 0 9]", space)
    assert "the parameter X stands twice" in tuner.error()


def pahcer_folder(project):
    test_pahcer.set_up(project, "X = 90  # tune [int 1 99]\nprint(X + seed)")
    for seed in range(20):
        project.write(f"tools/in/{seed:04}.txt", f"{seed}\n")


@pytest.mark.slow
def test_in_a_pahcer_folder_trials_play_in_copies(tuner):
    pahcer_folder(tuner.project)
    found = tuner.json("--trials 4 --jobs 2 --scoring absolute")
    assert found["validation"]["gain"] == 90 - found["best_parameters"]["X"] > 0
    assert found["best_mean"] == found["best_parameters"]["X"] + 2
    assert not (tuner.project.folder / "a.out").exists()
    assert list(tuner.project.folder.glob("tools/out/*")) == []
    config = tuner.project.folder / "pahcer_config.toml"
    config.write_text(config.read_text().replace('"Min"', '"Max"'))
    assert "the contest changed" in tuner.error("--trials 0 --apply")


@pytest.mark.slow
def test_a_build_into_the_tools_folder_and_an_unused_copy_of_the_source_do_no_harm(tuner, told):
    pahcer_folder(tuner.project)
    tuner.project.write("pahcer_config.toml", test_pahcer.CONFIG.replace("a.out", "tools/a.out"))
    shutil.copy("main.py", "submit.py")
    found = tuner.json("--trials 3 --scoring absolute")
    assert found["validation"]["gain"] == 90 - found["best_parameters"]["X"] > 0
    assert notices.MarksLeftAlone("submit.py") in told
    assert not (tuner.project.folder / "tools/a.out").exists()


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
def test_on_a_cluster_and_with_where(tuner, project, tmp_path, monkeypatch):
    import dask
    import distributed  # noqa: F401 (it adds its defaults to the settings)

    from tests.harness.backends.test_cluster import Cluster

    cluster = Cluster(project, tmp_path / "cluster")
    words = f"tune -s 0-5 --trials 3 --fresh 5 --no-plot --features N --cluster {cluster.address}"
    words += " --scoring absolute"
    try:
        settings = dask.config.collect([project.env["DASK_CONFIG"]])
        monkeypatch.setitem(
            dask.config.config["distributed"],
            "comm",
            dask.config.merge(dask.config.get("distributed.comm"), settings["distributed"]["comm"]),
        )
        pahcer_folder(project)
        of_pahcer = json.loads(tuner.ahc(f"{words} --where N>=4 --json"))
        project.contest("X = 90  # tune [int 1 99]\nscore(X + seed)", objective="min")
        apart = json.loads(tuner.ahc(f"{words} --where N>=4 --json"))
    finally:
        cluster.machine.stop_everything()
    for found in of_pahcer, apart:
        assert (found["seeds"], found["best_mean"]) == ("4-5", found["best_parameters"]["X"] + 4.5)
        assert found["validation"]["gain"] == 90 - found["validation"]["parameters"]["X"] != 0
    assert list((tmp_path / "cluster").rglob("variants/*")) == []


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("cargo"), reason="no cargo")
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
