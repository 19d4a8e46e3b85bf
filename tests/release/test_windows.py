"""The harness's tests, with the guide's walk among them, pass in Windows' Python under Wine."""

import platform
import re
import sys

import pytest

from tests.paths import ROOT
from tests.release import wine

pytestmark = [
    pytest.mark.release,
    pytest.mark.skipif(
        (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="needs Linux on x86-64"
    ),
]

TESTS = ROOT / "tests/harness"
PARTS = sorted({path.relative_to(TESTS).parts[0] for path in TESTS.rglob("test_*.py")})
OPTIONS = "-q", "-pno:cacheprovider", "--ignore=tests/harness/view/web"  # there is no browser


@pytest.mark.parametrize("part", PARTS)
def test_under_wine(part):
    done = wine.python("-m", "pytest", *OPTIONS, f"tests/harness/{part}")
    print(done.stdout)
    assert done.returncode == 0
    assert re.search(r"(passed|skipped).* in [\d.]+s", done.stdout)  # a killed one may also give 0
