"""The solver with its kernels appended needs no compile phase."""

import pytest

import gen
from harness.core.errors import HarnessError
from tests.solver.support import SOURCE_LIMIT
from tools.ahc067 import packing


@pytest.fixture
def packed(packed_source, unbuilt):
    solver = unbuilt.load()
    if solver.host() != solver.JUDGE:
        pytest.skip("this machine is not of the judge's kind")
    unbuilt.file.write_bytes(packed_source)
    return unbuilt


def test_the_source_stays_readable_and_within_the_limit(built, packed_source):
    source = built.file.read_bytes()
    assert packed_source.startswith(source.rstrip())
    assert all(line.startswith(b"#") for line in packed_source[len(source) :].strip().splitlines())
    assert len(packed_source) <= SOURCE_LIMIT


def test_alone_it_makes_the_plan_of_a_built_solver_and_builds_nothing(built, packed):
    text = gen.generate(4)
    assert packed.solve(text, AHC_STEPS=50_000).stdout == built.solve(text, AHC_STEPS=50_000).stdout
    packed.build()
    assert list(packed.folder.iterdir()) == [packed.file]


@pytest.mark.parametrize(
    "paste",
    [
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: text.replace(b"\n", b" \t\n"),
        lambda text: text.rstrip(),
        lambda text: b"\xef\xbb\xbf\n" + text + b"\n\n",
        lambda text: text.replace(b'"SEED": 1,', b'"SEED": 2,'),
    ],
)
def test_pasting_or_a_new_parameter_keeps_the_kernels(packed, packed_source, paste):
    packed.file.write_bytes(paste(packed_source))
    assert packed.uses_kernels()


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace(b"PAGES = 128", b"PAGES = 127"),
        lambda text: text + b"PAGES = 127\n",
        lambda text: text[:-1001],
        lambda text: text[:-1000] + text[-900:],
        lambda text: text[:-1000] + text[-1000:].swapcase(),
    ],
)
def test_stale_or_damaged_kernels_are_not_loaded(packed, packed_source, change):
    packed.file.write_bytes(change(packed_source))
    assert not packed.uses_kernels()


def test_another_system_does_not_load_the_kernels(packed, monkeypatch):
    solver = packed.load()
    assert solver.find_object()
    monkeypatch.setattr("llvmlite.binding.get_process_triple", lambda: "x86_64-pc-windows-msvc")
    assert not solver.find_object()


def test_packing_again_replaces_the_kernels():
    source = b'print("#|new")  # PRINT_PACKED_KERNELS\n'
    assert packing.with_kernels(source + b"\n#|old\n") == source + b"\n#|new\n"


def test_another_solver_is_left_as_it_is():
    source = b"raise SystemExit('ONLINE_JUDGE')\r\n#| mine"
    assert packing.with_kernels(source) == source


@pytest.mark.parametrize(
    ("code", "cause"),
    [("1 / 0", "ZeroDivisionError: division by zero"), ("pass", "exit code 0, and no kernels")],
)
def test_a_failed_build_gets_one_line(code, cause):
    with pytest.raises(HarnessError, match=f"^the solver's build failed: {cause}$"):
        packing.with_kernels(f"{code}  # PRINT_PACKED_KERNELS".encode())
