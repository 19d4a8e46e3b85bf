import shutil
import subprocess

import pytest

from tests.harness.init.shapes import MANIFEST, STAND_INS


@pytest.fixture(scope="session")
def programs(tmp_path_factory):
    """The folder of all the stand-in tools, built once."""
    if not shutil.which("cargo"):
        pytest.skip("cargo is not installed")
    folder = tmp_path_factory.mktemp("stand-ins")
    shutil.copytree(STAND_INS, folder / "src/bin")
    (folder / "src/bin/lib.rs").rename(folder / "src/lib.rs")
    (folder / "Cargo.toml").write_text(f"{MANIFEST}[profile.dev]\nstrip = true\ndebug = false\n")
    subprocess.run(["cargo", "build", "-q", "--target-dir", "target"], cwd=folder, check=True)
    return folder / "target/debug"
