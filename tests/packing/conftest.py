from tests.harness.conftest import project  # noqa: F401
