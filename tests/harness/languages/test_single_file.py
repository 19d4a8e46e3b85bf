"""Go, Java, C#, Nim and PyPy, from `init` to `pack`, with whichever compilers are installed."""

import shutil

import pytest

from tests.harness.pack.support import packed, refusal
from tests.harness.project import INIT, scores

pytestmark = pytest.mark.slow

MARK = "tune [int 1 9]"
GO = f"""package main
import "fmt"
const K = 3 // {MARK}
func main() {{ var n int; fmt.Scan(&n); fmt.Println("Score =", %s) }}
"""
JAVA = f"""public class Main {{
    static final int K = 3; // {MARK}
    public static void main(String[] a) {{ // 解
        int n = new java.util.Scanner(System.in).nextInt();
        System.out.println("Score = " + %s);
    }}
}}"""
CSHARP = f"""const int K = 3; // {MARK}
var n = int.Parse(Console.ReadLine());
Console.WriteLine($"Score = {{%s}}");
"""
NIM = f"""import strutils
const K = 3 # {MARK}
let n = stdin.readLine.parseInt
echo "Score = ", %s
"""
PYPY = f"import __pypy__\nK = 3  # {MARK}\nprint('Score =', K * int(input()))\n"
PROGRAMS = {"go": "go", "java": "javac", "csharp": "dotnet", "nim": "nim", "pypy": "pypy3"}


def case(language, *values):
    missing = not shutil.which(PROGRAMS[language])
    mark = pytest.mark.skipif(missing, reason=f"{PROGRAMS[language]} is not installed")
    return pytest.param(language, *values, marks=mark, id=language)


def init(here, files):
    for name, text in (files | {"in/0000.txt": "2\n", "in/0001.txt": "5\n"}).items():
        here.write(name, text)
    return here.json(*INIT, "--inputs", "in")


@pytest.mark.parametrize(
    ("language", "name", "text"),
    [
        case("go", "go/a.go", GO % "K * n"),
        case("java", "src/my/Main.java", "package my;\n" + JAVA % "K * n"),
        case("csharp", "a.cs", CSHARP % "K * n"),
        case("nim", "src/a.nim", NIM % "K * n"),
        case("pypy", "a.py", PYPY),
    ],
)
def test_one_file_is_played_given_other_values_and_packed(here, language, name, text):
    found = init(here, {name: text})
    assert (found["language"], found["solver"], found["case"]["score"]) == (language, name, 6)
    assert scores(here.run("1", "--set", "K=4")) == [20]
    score, file, _ = packed(here)
    assert (score, file.strip()) == (15, text.removeprefix("package my;").strip())


@pytest.mark.parametrize(
    ("language", "files"),
    [
        case(
            "go",
            {
                "go/go.mod": "module mine\ngo 1.20\n",
                "go/main.go": GO % "twice(K * n)",
                "go/more.go": "package main\nfunc twice(n int) int { return 2 * n }",
            },
        ),
        case(
            "java",
            {
                "Main.java": JAVA % "kit.M.twice(K * n)",
                "kit/M.java": "package kit;\n"
                "public class M { public static int twice(int n) { return 2 * n; } }",
            },
        ),
        case(
            "csharp",
            {
                "Mine.csproj": '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>'
                "<OutputType>Exe</OutputType><ImplicitUsings>enable</ImplicitUsings>"
                "<TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>"
                "</PropertyGroup></Project>",
                "Program.cs": CSHARP % "M.Twice(K * n)",
                "kit/M.cs": "static class M { public static int Twice(int n) => 2 * n; }",
            },
        ),
        case(
            "nim",
            {
                "main.nim": "import kit/m\n" + NIM % "twice(K * n)",
                "kit/m.nim": "proc twice*(n: int): int = 2 * n",
            },
        ),
    ],
)
def test_several_files_are_played_but_not_packed(here, language, files):
    found = init(here, files)
    assert (found["language"], found["not_played"], found["case"]["score"]) == (language, None, 12)
    assert f"pack joins no other files to {found['solver']}" in refusal(here)


@pytest.mark.parametrize("language", list(map(case, PROGRAMS)))
def test_the_starter_builds_and_answers_nothing(here, language):
    here.write("in/0000.txt", "2\n")
    found = here.json(*INIT, language, "--inputs", "in")
    assert (found["language"], found["not_played"]) == (language, None)
    assert found["case"]["message"] == "no score line was found"
