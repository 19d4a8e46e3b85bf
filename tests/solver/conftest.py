import shutil

import pytest

from tests.solver.support import Submission
from tools.ahc067.packing import with_kernels


@pytest.fixture(scope="session")
def built(made_once, tmp_path_factory):
    def build(folder):
        assert Submission(folder).build().stderr == ""

    submission = Submission(tmp_path_factory.mktemp("built solver"))
    (kernels,) = made_once("kernels", build).glob("kernels_*")
    shutil.copy(kernels, submission.folder)
    return submission


@pytest.fixture(scope="session")
def packed_source(made_once, built):
    def pack(folder):
        (folder / "Main.py").write_bytes(with_kernels(built.file.read_bytes()))

    return (made_once("packed", pack) / "Main.py").read_bytes()


@pytest.fixture
def unbuilt(tmp_path):
    return Submission(tmp_path)


@pytest.fixture(scope="session")
def compiled(built):
    """The solver as a module, with its kernels built."""
    module = built.load()
    assert module.load_kernels()
    return module


@pytest.fixture(scope="session")
def plain(built):
    """The solver as a module, with its kernels in plain Python."""
    return built.load()
