"""Packing C++, checked with the real compiler."""

import random
import re
import subprocess
from pathlib import Path

import pytest

from harness.core.snapshot import Snapshot
from harness.languages.bundle import SolverSource
from harness.languages.cpp.compiler import builds, compile_command
from harness.languages.cpp.inlining import Inliner
from tests.harness.pack.support import packed, refusal, set_up
from tests.harness.project import needs_cpp, posix_only

pytestmark = [needs_cpp, pytest.mark.slow]
OLD_COMPILER = re.compile(r"The file was not checked with .*? does not take\.")
MAIN = r"""
extern "C" int printf(const char *, ...);
int main() { printf("Score = %d\n", (int)(VALUE)); }
"""


def cpp(here, head, files=(), flags=""):
    build = f"g++ -O2 {flags} -o a.exe main.cpp"
    set_up(here, {"main.cpp": head + MAIN, **dict(files)}, build=build, solve="./a.exe")


def test_includes_in_all_their_forms(here):
    head = r"""
    // #include "missing.hpp" \
    #include "bad.hpp"
    /*
    #include "bad.hpp"
    */ #  include "once.hpp" /* a comment that
    goes on */
    const char *raw = R"x(
    #include "bad.hpp"
    )" )x", *slash = "/*"; int big = 1'000; char quote = '"';
    #include "./sub/../once.hpp"
    #include <angled.hpp>
    #include "../above/a.hpp"
    #ifdef LOCAL
    #include "late.hpp"
    #include "nowhere.hpp"
    #endif
    #include \
      "late.hpp"
    int table[] = {
    #include "one.inc"
    #include "one.inc"
    };
    #include "atcoder/dsu"
    #include <atcoder/mine>
    #define VALUE once + angled + a + b + late + sizeof table / sizeof(int) + dsu
    """
    files = {
        "bad.hpp": "#error never",
        "once.hpp": b"\xef\xbb\xbf#pragma once\r\n#include <cassert>\r\n// \x82\xa0\r\n"
        b"int once = 100; void f() { assert(once); }",
        "sub/angled.hpp": "int angled = 1000;",
        "sub/atcoder/dsu": "int dsu = 50000;",
        "sub/atcoder/mine": "int mine;",
        "late.hpp": "#pragma once\rint late = 10;",
        "one.inc": "1, // one",
        "../above/a.hpp": '#ifndef A\n#define A\n#include "b.hpp"\nint a = 1;\n#endif // A',
        "../above/b.hpp": '#pragma once\n#include "a.hpp"\nint b = 2;',
    }
    cpp(here, head, files, "-std=gnu++17 -I sub")
    score, text, warnings = packed(here)
    assert (score, OLD_COMPILER.sub("", warnings)) == (51115, "")
    assert "never" not in text and "int dsu" not in text and "\ufeff" not in text
    assert text.count("int once") == text.count("int mine") == 1


@pytest.mark.parametrize("seed", range(20))
def test_random_headers_expand_as_the_compiler_expands_them(tmp_path, seed):
    rng, files = random.Random(seed), {}
    for index in range(6):
        kind = rng.choice(["#pragma once\n{}", f"#ifndef G{index}\n#define G{index}\n{{}}#endif\n"])
        body = ""
        for word in range(4):
            include = f'#include "{rng.randrange(6)}.h"\nword{index}_{word}\n'
            forms = "{}", "#if 0\n{}#endif\n", "#if 1\n{}#endif\n", "#if 0\n{0}#else\n{0}#endif\n"
            body += rng.choice(forms).format(include)
        files[f"{index}.h"] = kind.format(body).encode()
    files["main.cpp"] = b'#if 0\n#include "0.h"\n#endif\n#include "1.h"\n#include "2.h"\n'
    text = Inliner(SolverSource(Snapshot(files), tmp_path, [], None, None), [], []).inlined(
        "main.cpp"
    )
    Snapshot(files | {"alone/one.cpp": text.encode()}).write(tmp_path)
    old, new = (
        subprocess.check_output(["g++", "-E", "-P", Path(tmp_path, name)]).split()
        for name in ("main.cpp", "alone/one.cpp")
    )
    assert new == old != []


@pytest.mark.parametrize(
    ("condition", "flags", "name"),
    [("ifdef WIDE", "-D WIDE=2", "WIDE"), ("ifndef ONLINE_JUDGE", "", "ONLINE_JUDGE")],
)
def test_a_macro_that_the_judge_sets_otherwise(here, condition, flags, name):
    cpp(here, f"#{condition}\n#define VALUE 2\n#else\n#define VALUE 1\n#endif", flags=flags)
    assert refusal(here).endswith(f"add --ignore {name}\n")
    assert packed(here, "--ignore", name)[0] == 1


def test_a_macro_that_changes_nothing_and_a_flag_that_might(here):
    cpp(here, "// LOCAL\n#define VALUE 1", flags="-DLOCAL -O3 -Wall")
    assert "passes -O3, which" in packed(here)[2]


@pytest.mark.parametrize(
    ("head", "files", "flags", "cause"),
    [
        ("int f(), x;", {"b.cpp": "static int x;"}, "b.cpp", "two joined files define one name"),
        ("int N;", {"b.cpp": "#define N M"}, "b.cpp", "macro of b.cpp would also change main.cpp"),
        ("", {"b.cpp": ""}, "-c b.cpp && g++ -O2", "b.cpp and main.cpp in separate steps"),
        ("", {"b.h": ""}, "-include b.h", "-include b.h"),
        ('#include "b.h"', {"b.h": '#include "b.h"'}, "", "b.h: line 1: includes without a guard"),
        ('#define H "b.h"\n#include H', {"b.h": ""}, "", "does not build without the project"),
        ('#if __has_include("b.h")\nint x;\n#endif', {"b.h": ""}, "", "another program"),
        ("#include <cassert>\nvoid f() { assert(0); }", {}, "-DNDEBUG", "--ignore NDEBUG"),
    ],
)
def test_what_cannot_be_packed(here, head, files, flags, cause):
    cpp(here, f"{head}\n#define VALUE 1", files, flags)
    assert cause in refusal(here)


@posix_only
def test_a_header_that_only_this_machine_has_is_refused(here):
    header = here.write("../system/fmt/core.h", "")
    installed = here.write("my-g++", f'#!/bin/sh\nexec g++ -isystem "{header.parents[1]}" "$@"\n')
    installed.chmod(0o755)
    head = "#include <fmt/core.h>\n#include <sys/time.h>\n#include <stdint.h>\n#define VALUE 1"
    build = f"'{installed}' -o a.exe main.cpp"
    set_up(here, {"main.cpp": head + MAIN}, build=build, solve="./a.exe")
    assert refusal(here).endswith("harm, add --ignore fmt/core.h\n")


def test_translation_units_are_joined_with_the_main_one_last(here):
    files = {
        "b.hpp": "#pragma once\nstruct B { int get(); };",
        "b.cpp": '#include "b.hpp"\n#define K 4\nint B::get() { int VALUE = K; return VALUE; }',
    }
    head = '#include "b.hpp"\n#undef K\n#define K 10\n#define VALUE B().get() + K'
    set_up(
        here,
        files | {"main.cpp": head + MAIN},
        build="g++ -o a.exe main.cpp b.cpp",
        solve="./a.exe",
    )
    score, text, _ = packed(here)
    assert (score, text.count("struct B")) == (14, 1)


def test_a_run_is_packed_with_the_headers_that_it_had(here):
    cpp(here, '#include "../lib/v.h"', {"../lib/v.h": "#define VALUE 5"})
    here.run("1")
    here.write("../lib/v.h", "#define VALUE 6")
    assert (packed(here, "1")[0], packed(here)[0]) == (5, 6)


def test_a_table_past_the_judges_constexpr_limit_is_refused(here):
    if not builds("g++", "-fconstexpr-ops-limit=1000"):
        pytest.skip("this compiler has no such limit")
    head = """
    constexpr int f() { int x = 0; for (int i = 0; i < 200000; i++) x = x / 2 + i % 7; return x; }
    constexpr int VALUE = f();
    """
    cpp(here, head)
    assert "-fconstexpr-ops-limit" in refusal(here)


def test_openmp_and_threads_work_as_on_the_judge(here):
    head = """
    #include <omp.h>
    #include <pthread.h>
    int f() {
        pthread_t thread;
        void *result;
        pthread_create(&thread, 0, [](void *) { return (void *)40; }, 0);
        pthread_join(thread, &result);
        omp_set_num_threads(2);
        return (long long)result + omp_get_max_threads();
    }
    #define VALUE f()
    """
    cpp(here, head, flags="-fopenmp -pthread")
    score, _, warnings = packed(here)
    assert (score, OLD_COMPILER.sub("", warnings)) == (42, "")


@pytest.mark.parametrize(
    ("folder", "flags", "include"),
    [
        ("../ext", "-I../ext", "<boost/five.hpp>"),
        ("../ext", "", "<boost/five.hpp>"),
        ("lib", "-isystem lib", "<boost/five.hpp>"),
        (".", "-I.", '"boost/five.hpp"'),
    ],
)
def test_a_library_that_the_judge_has_stays_an_include(here, monkeypatch, folder, flags, include):
    five = "#include <cassert>\nint five() { assert(1); return 5; }"
    files = {f"{folder}/boost/five.hpp": five, f"{folder}/boost/version.hpp": "", "own.hpp": ""}
    if not flags:
        monkeypatch.setenv("CPLUS_INCLUDE_PATH", str((here.folder / folder).resolve()))
    cpp(here, f'#include {include}\n#include "own.hpp"\n#define VALUE five()', files, flags)
    score, text, _ = packed(here)
    assert score == 5 and include in text and "int five" not in text


@posix_only
def test_only_the_flags_that_the_compiler_takes_are_passed(here):
    refuses = 'case "$*" in *ops-limit*|*openmp*|*c++exp*|*modules*) exit 1;; esac'
    picky = here.write("picky-g++", f'#!/bin/sh\n{refuses}\nexec g++ "$@"\n')
    picky.chmod(0o755)
    words = compile_command(str(picky), "main.cpp")
    assert {"-O2", "-fconstexpr-depth=1024", "-pthread", "-Wextra", "-DNOMINMAX"} < set(words)
    assert words[-1] == "main.cpp" and not {"-fopenmp", "-fmodules"} & set(words)
    build = f"'{picky}' -o a.exe main.cpp"
    set_up(here, {"main.cpp": "#define VALUE 1" + MAIN}, build=build, solve="./a.exe")
    assert "not checked with the judge's -fconstexpr-ops-limit=2097152," in packed(here)[2]
