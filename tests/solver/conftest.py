import pytest

from tests.solver.support import Submission


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    submission = Submission(tmp_path_factory.mktemp("built solver"))
    assert submission.build().stderr == ""
    return submission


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
