import hashlib
import struct
import subprocess
import sys

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import ndimage

from gen import generate
from gen.rng import Rng, _stream
from tests.paths import ROOT, SHARED, needs

CHECKSUMS = SHARED / "ahc067" / "inputs.sha256"


def gen_command(*args):
    command = [sys.executable, "-m", "gen", *map(str, args)]
    return subprocess.run(command, cwd=ROOT, capture_output=True)


def naive_maze(seed):
    """The official steps on a plain grid, with SciPy as the judge of connectedness."""
    rng = Rng(seed)
    empty = [[True] * 20 for _ in range(20)]

    def empty_neighbours(i, j):
        around = [(i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1)]
        return sum(0 <= p < 20 and 0 <= q < 20 and empty[p][q] for p, q in around)

    cells = [divmod(cell, 20) for cell in range(1, 399)]
    rng.shuffle(cells)
    for i, j in cells:
        if 4 - empty_neighbours(i, j) < 3:
            empty[i][j] = False
            empty[i][j] = ndimage.label(empty)[1] > 1
    rng.shuffle(cells)
    opened = 0
    for i, j in cells:
        if opened < 20 and not empty[i][j] and empty_neighbours(i, j):
            empty[i][j] = True
            opened += 1
    return "20 50 10\n" + "".join("".join("#."[cell] for cell in row) + "\n" for row in empty)


@needs(CHECKSUMS)
def test_the_command_writes_the_150_official_inputs(tmp_path):
    folder = tmp_path / "new folder" / "in"
    assert gen_command("--seeds", "0-149", "--out", folder).returncode == 0
    written = {
        path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in folder.iterdir()
    }
    assert written == dict(line.split()[::-1] for line in CHECKSUMS.read_text().splitlines())


@settings(derandomize=True, deadline=None, max_examples=15, database=None)
@given(st.integers(0, 2**64 - 1))
@example(2**64 - 1)
def test_agrees_with_a_naive_generator_on_any_seed(seed):
    assert generate(seed) == naive_maze(seed)


def test_the_stream_is_the_chacha20_of_rfc_8439():
    words = _stream([0] * 8)
    blocks = [struct.pack("<16I", *(next(words) for _ in range(16))) for _ in range(2)]
    assert [block[:8].hex() for block in blocks] == ["76b8e0ada0f13d90", "9f07e7be5551387a"]


def test_seed_zero_begins_as_in_rust():
    rng = Rng(0)
    assert [rng.word() for _ in range(4)] == [0x81F5F7B2, 0x063CDED6, 0x6EFD22A8, 0xFB65827E]


def test_the_stream_does_not_depend_on_how_many_blocks_are_made_at_once(monkeypatch):
    usual = [generate(seed) for seed in range(3)]
    monkeypatch.setattr("gen.rng._BLOCKS_AT_ONCE", 5)
    assert [generate(seed) for seed in range(3)] == usual


@pytest.mark.parametrize("seed", [-1, 2**64])
def test_a_seed_out_of_range_is_refused(seed):
    with pytest.raises(ValueError, match=str(seed)):
        generate(seed)


@pytest.mark.parametrize("seed", [0, 2**64 - 1])
def test_the_command_prints_one_input(seed):
    assert gen_command(seed).stdout == generate(seed).encode()


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["x"], "'x'"),
        (["-1"], "'-1'"),
        ([2**64], "largest seed"),
        (["--seeds", "0-3"], "--out"),
        (["1", "--out", "pyproject.toml"], "pyproject.toml"),
    ],
)
def test_bad_arguments_get_one_line(args, cause):
    result = gen_command(*args)
    assert (result.returncode, result.stdout) == (2, b"")
    (line,) = result.stderr.decode().splitlines()
    assert cause in line
