"""The stack that a solver gets."""

import json
import sys

import pytest

from tests.harness.contest import test_pahcer
from tests.harness.project import needs_cpp, scores

pytestmark = pytest.mark.slow


DEEP = r"""
#include <cstdio>
#include <thread>
#include <vector>
int deep(int n) { volatile char pad[64]; pad[0] = 1; return n ? deep(n - 1) + pad[0] : 0; }
int main() {
    std::vector<std::thread> threads;
    for (int i = 0; i < 16; i++) threads.emplace_back([] {});
    for (auto& thread : threads) thread.join();
    printf("Score = %d", deep(1000000));
}
"""


STACK = "import resource; score(resource.getrlimit(resource.RLIMIT_STACK)[0] >> 20)"


linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@needs_cpp
@linux_only
def test_deep_recursion_and_threads_also_under_a_huge_memory_limit(here):
    here.write("main.cpp", DEEP)
    for mib in 1024, 1_000_000:
        here.contest(build="g++ -pthread -o a main.cpp", solve="./a", memory_limit=mib)
        assert scores(here.run("0")) == [1_000_000]


@linux_only
def test_the_stack_is_the_memory_limit_as_far_as_the_system_allows(project):
    import resource

    def under(hard_mib):
        def limit():
            resource.setrlimit(resource.RLIMIT_STACK, (8 << 20, hard_mib << 20))

        done = project.ahc("-s", "1", "--no-plot", "--json", preexec_fn=limit)
        return scores(json.loads(done.stdout))[0]

    test_pahcer.set_up(project, f"score = print; {STACK}")
    assert under(2048) == 1024
    project.contest(STACK, memory_limit=300)
    assert (under(2048), under(64)) == (300, 64)
