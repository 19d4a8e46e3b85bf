"""Small real contests described by ahc.toml, and the errors in such a file."""

import sys

import pytest

from harness.contest.configs.ahc_toml import parse
from harness.contest.loading import load_contest
from harness.contest.notices import ConfigAbove
from harness.core.errors import HarnessError
from tests.harness.project import posix_only, scores, verdicts

GUESSING_TESTER = """
secret = int(input())
solver = subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
for turn, line in enumerate(solver.stdout, 1):
    print(line, end="")
    print("yes" if int(line) == secret else "no", file=solver.stdin, flush=True)
    if int(line) == secret:
        solver.wait()
        sys.exit(score(turn))
print("the solver gave up", file=sys.stderr)
score(0)
"""
MINIMAL = 'solve = "./a.out"\ninput = "in/{seed04}.txt"\n'


def test_a_minimising_task_with_its_own_pattern(here):
    here.contest(
        "seed == 3 and sys.exit(1); print(f'cost: {seed * 1.5}')",
        objective="min",
        scoring="absolute",
        score_pattern="^cost: (.+)$",
        zero_is_wrong=False,
    )
    report = here.run("0-3", code=1)
    assert (scores(report), report["mean"]) == ([0, 1.5, 3, 0], 1.5)
    assert report["worst_seeds"] == [3, 2, 1, 0]


@pytest.mark.slow
def test_an_interactive_task(here):
    here.contest(tester="{python} -S tools/tester.py", objective="min")
    here.script("tools/tester.py", GUESSING_TESTER)
    here.script(
        "main.py",
        """
        for guess in range(int(os.environ.get("GUESSES", 4))):
            print(guess, flush=True)
            if input() == "yes":
                sys.exit()
        os.environ.get("CRASH") and sys.exit("out of ideas")
        os.environ.get("HANG") and time.sleep(1000)
        """,
    )
    report = here.run("0,3,9", code=1)
    assert (scores(report), verdicts(report)) == ([1, 4, 0], ["AC", "AC", "WA"])
    assert "gave up" in report["cases"][2]["message"]
    assert here.kept("out", seed=3).read_text() == "0\n1\n2\n3\n"
    (crash,) = here.run("9", "--env", "CRASH=1", code=1)["cases"]
    assert crash["verdict"] == "RE" and "out of ideas" in crash["message"]
    assert verdicts(here.run("9", "--env", "HANG=1", "--time-limit", "1", code=1)) == ["TLE"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands orphans to the supervisor")
def test_the_solvers_cpu_time_counts_although_the_tester_does_not_wait_for_it(here):
    here.contest(tester="{python} -S tools/tester.py")
    here.script(
        "tools/tester.py",
        "solver = subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE); solver.stdout.read()\n"
        "os.write(2, b'Score = 1'); os._exit(0)",
    )
    here.script("main.py", "while time.process_time() < 0.3: pass")
    (case,) = here.run("0")["cases"]
    assert case["cpu_seconds"] >= 0.3


@pytest.mark.parametrize(
    "generate",
    [
        '{python} -c "print({seed})"',
        "{python} -c \"import sys; open(sys.argv[1], 'w').write('{seed}')\" {input}",
    ],
)
@pytest.mark.slow
def test_generators_get_any_64_bit_seed(here, generate):
    here.contest("score(seed % 1000)", input=None, generate=generate)
    report = here.run(f"5,{2**63},{2**64 - 1}")
    assert [case["seed"] for case in report["cases"]] == [5, 2**63, 2**64 - 1]
    assert scores(report) == [5, 808, 615]


def test_a_scorer_that_fails_makes_a_wrong_answer(here):
    here.contest(score="{python} -c \"print('Score = 5'); raise SystemExit('too far')\"")
    (case,) = here.run("0", code=1)["cases"]
    assert (case["verdict"], case["score"]) == ("WA", 0) and "too far" in case["message"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"solve": "./absent"}, "ahc.toml: solve: cannot find the program './absent'"),
        ({"score": "absent-scorer"}, "ahc.toml: score: cannot find the program"),
        ({"input": "none/{seed}"}, "ahc.toml: input: there is no"),
        ({"input": None, "generate": "{python} -c 1/0"}, "generate: seed 0: exit code 1: Zero"),
        ({"sources": ["*.rs"]}, "ahc.toml: sources: no file matches '*.rs'"),
        ({"sources": ["../marks"]}, "is not inside the project folder"),
    ],
)
@pytest.mark.slow
def test_a_broken_set_up_is_an_error_and_not_a_verdict(here, keys, message):
    here.contest(**keys)
    assert message in here.ahc("--seeds", "0", code=2).stderr.splitlines()[-1]
    assert here.stored_seeds() == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "solve: this key is missing"),
        ('solve = "a"', "generate: give either"),
        (MINIMAL + "time_limt = 2", "time_limt: unknown key; did you mean time_limit?"),
        (MINIMAL + 'time_limit = "2"', "time_limit: expected a number"),
        (MINIMAL + "time_limit = nan", "time_limit: expected a number"),
        (MINIMAL + "memory_limit = 0", "memory_limit: must be above 0"),
        (MINIMAL + 'objective = "best"', "objective: expected"),
        (MINIMAL + 'score_pattern = "("', "score_pattern: not a regular expression"),
        (MINIMAL + 'score_pattern = "Score"', "score_pattern: needs a group"),
        (MINIMAL + 'score = "vis {SEED}"', "score: {SEED} means nothing here"),
        (MINIMAL + 'score = "vis > out"', "score: '>' needs a shell"),
        (MINIMAL + 'score = "a && b"', "score: only build"),
        (MINIMAL + 'build = "g++ \'a"', "build: a quote is never closed"),
        (MINIMAL + "build = []", "build: the command is empty"),
        (MINIMAL + "sources = [1]", "sources: expected a list of strings"),
        (MINIMAL + 'seeds = "9-1"', "seeds: the range '9-1' runs backwards"),
        (MINIMAL + 'score = "a"\ntester = "b"', "tester: give either"),
        (MINIMAL + "objective = max\n", "line 3, column 13): objective = max"),
    ],
)
def test_a_config_error_names_the_file_and_the_key(text, message):
    with pytest.raises(HarnessError, match=r"^ahc\.toml: ") as raised:
        parse(text)
    assert message in str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_config_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "ahc.toml").write_bytes(MINIMAL.replace("\n", "\r\n").encode(encoding))
    assert load_contest(tmp_path) == parse(MINIMAL)


@pytest.mark.parametrize("name", ["ahc.toml", "pahcer_config.toml"])
def test_a_subfolder_of_a_contest_plays_ahc067_only_with_its_solver(tmp_path, name, told):
    inner = tmp_path / "src" / "bin"
    inner.mkdir(parents=True)
    built_in = load_contest(inner)
    assert not told
    (tmp_path / name).write_text(MINIMAL)
    with pytest.raises(HarnessError, match=f"run ahc in the folder of .*{name}"):
        load_contest(inner)
    (inner / "solver").mkdir()
    (inner / "solver/main.py").write_text("print(0)")
    assert load_contest(inner).name == built_in.name
    assert told == [ConfigAbove(tmp_path.resolve() / name)]


def test_commands_as_strings_and_as_lists():
    contest = parse(MINIMAL + """build = 'a "b c" d\\e && f --x="1 2"'\nscore = ["g h", "'"]""")
    assert [step.words for step in contest.build] == [("a", "b c", "d\\e"), ("f", "--x=1 2")]
    assert contest.score.words == ("g h", "'")


@posix_only
@pytest.mark.parametrize("source", ["{seed_file}", "/dev/stdin"])
def test_in_a_private_folder_tools_see_the_project_and_leave_nothing_in_it(here, source):
    keys = {
        "generate": f"sh tools/gen.sh {source}",
        "score": "sh ../vis.sh {output}",
        "input": None,
    }
    here.contest("print(seed)", private_folder=True, **keys)
    here.write(
        "tools/gen.sh", 'mkdir -p in; echo $(($(cat "$1") + $(cat tools/ten))) > in/0000.txt'
    )
    here.write("tools/ten", "10")
    here.write("../vis.sh", 'echo new > vis.html; echo new > out.svg; echo "Score = $(cat "$1")"')
    old = here.write("vis.html", "old")
    assert scores(here.run("3-4")) == [13, 14]
    assert (old.read_text(), (here.folder / "in/0000.txt").read_text()) == ("old", "0\n")
    assert not (here.folder / "out.svg").exists()
