import pytest

from tests.solver.support import Submission
from tools.ahc067.packing import with_kernels


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    submission = Submission(tmp_path_factory.mktemp("built solver"))
    assert submission.build().stderr == ""
    return submission


@pytest.fixture(scope="session")
def packed_source(built):
    return with_kernels(built.file.read_bytes())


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
