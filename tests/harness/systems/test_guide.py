"""The guide's walk from `init` to `pack` on Windows, with the tools as a zip of programs."""

import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from tests.harness.project import needs_cpp, scores, windows_only

pytestmark = [windows_only, needs_cpp]

# The input is a number, and the score is the answer. As the official tester does, this one starts
# its arguments with CreateProcess.
TOOLS = {
    "gen": r"""
        string folder = argc > 2 ? string(argv[2]).substr(6) : "in";
        CreateDirectoryA(folder.c_str(), nullptr);
        ifstream seeds(argv[1]);
        for (long long seed, line = 10000; seeds >> seed; line++)
            ofstream(folder + "/" + to_string(line).substr(1) + ".txt") << seed + 2 << " 7\n";
    """,
    "vis": r"""
        long long answer = 0;
        ifstream(argv[2]) >> answer;
        cout << "Score = " << answer << "\n";
        ofstream("vis.html") << "<svg>" << answer << "</svg>";
    """,
    "tester": r"""
        string input, command;
        getline(cin, input);
        for (int i = 1; i < argc; i++) command += "\"" + string(argv[i]) + "\" ";
        SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
        STARTUPINFOA start{sizeof start};
        HANDLE to, from;
        CreatePipe(&start.hStdInput, &to, &inherited, 0);
        CreatePipe(&from, &start.hStdOutput, &inherited, 0);
        start.hStdError = GetStdHandle(STD_ERROR_HANDLE);
        start.dwFlags = STARTF_USESTDHANDLES;
        PROCESS_INFORMATION solver;
        if (!CreateProcessA(0, &command[0], 0, 0, TRUE, 0, 0, 0, &start, &solver)) return 1;
        CloseHandle(start.hStdOutput);
        char answer[99] = {};
        DWORD size;
        WriteFile(to, (input + "\n").c_str(), input.size() + 1, &size, nullptr);
        WaitForSingleObject(solver.hProcess, INFINITE);
        ReadFile(from, answer, 98, &size, nullptr);
        cout << atoll(answer) << "\n";
        cerr << "Score = " << atoll(answer) << "\n";
    """,
}
TOOL = """
#include <windows.h>
#include <fstream>
#include <iostream>
#include <string>
using namespace std;
int main(int argc, char** argv) {{ {} }}
"""
SOLVERS = {
    "main.py": """
        import sys
        GAIN = 1  # tune [choice 1 2 3 4]
        n = int(input().split()[0])  # 入力
        print(f"[TRACE] t=0 score=0\\n[TRACE] t=1 score={n}\\n温度", file=sys.stderr)
        print(n * GAIN, flush=True)
    """,
    "main.cpp": """
        #include <cstdio>
        constexpr int GAIN = 1;  // tune [choice 1 2 3 4]
        int main() {
            volatile int large[4000000];  // 入力
            int n;
            scanf("%d", &n);
            large[n] = n * GAIN;
            fprintf(stderr, "[TRACE] t=0 score=0\\n[TRACE] t=1 score=%d\\n温度\\n", n);
            printf("%d\\n", large[n]);
        }
    """,
}


@pytest.fixture(scope="module")
def programs(made_once):
    def build(folder):
        for name, body in TOOLS.items():
            compiler = ["g++", "-std=c++11", "-static", "-xc++", "-", "-o", f"{name}.exe"]
            subprocess.run(compiler, input=TOOL.format(body).encode(), cwd=folder, check=True)

    return made_once("windows tools", build)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("tools", ["gen vis", "gen vis tester"])
def test_from_init_to_pack(here, monkeypatch, programs, solver, tools):
    with zipfile.ZipFile("../tools.zip", "w") as archive:
        for name in tools.split():
            archive.write(programs / f"{name}.exe", f"tools_x86_64-pc-windows-gnu/{name}.exe")
    here.folder = here.folder / "第45回 コンテスト"
    source = here.write(solver, SOLVERS[solver])
    monkeypatch.chdir(here.folder)
    shutil.move("../../tools.zip", "..")
    seeds = "--seeds", "0-9"

    here.ahc("init", "../tools.zip", "--objective=max", "--scoring=absolute", "--time-limit=60")
    here.ahc("try", *seeds)
    assert here.json("try", *seeds, "--set", "GAIN=2")["against"]["result"] == "better"
    here.ahc("restore", "champion")
    assert "GAIN = 2" in source.read_text(encoding="utf-8")
    here.ahc("compare", 1, 2)
    assert Path(here.json("show", 0)["path"]).read_text() == "<svg>4</svg>"
    here.ahc("trace", 1)
    assert "温度" in Path(here.json("debug", 0)["files"]["stderr"]).read_text(encoding="utf-8")
    here.ahc("tune", "--seeds", "0-1", "--trials", 4, "--fresh", 8, "--apply")
    assert scores(here.run("0")) == [8]
    here.ahc("run", "--seeds", "0-1", "--set", "GAIN=1,2")
    here.ahc("choose", "last~1", "last")
    here.ahc("report")
    packed = Path("submit").with_suffix(source.suffix)
    here.ahc("pack", "last~2", "--seeds", "0-1", "--out", packed)
    assert "GAIN = 4" in packed.read_text(encoding="utf-8")
    here.ahc("gc")
