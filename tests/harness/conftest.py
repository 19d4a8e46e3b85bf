import pytest

from tests.harness.project import Project


@pytest.fixture
def project(tmp_path):
    """An empty folder, with a space in its path, in which to run the real command."""
    made = Project(tmp_path / "my contest")
    yield made
    made.stop_everything()
