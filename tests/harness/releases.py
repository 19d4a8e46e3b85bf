"""The released versions of the project, taken from git."""

import io
import shutil
import subprocess
import tarfile

FIRST, SECOND, THIRD = "61493f9", "1e66568", "130013b"


def unpack(checkout, commit, folder):
    """Write the commit's files into `folder`, and say whether the checkout has that commit."""
    if not shutil.which("git"):
        return False
    archive = subprocess.run(["git", "archive", commit], cwd=checkout, capture_output=True)
    if not archive.returncode:
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
            tar.extractall(folder, filter="data")
    return not archive.returncode
