"""Reading text files."""

import pytest

from tests.harness.project import posix_only

pytestmark = [posix_only, pytest.mark.slow]


def test_a_huge_file_is_refused_unread(here):
    with (here.folder / "result_1.json").open("wb") as file:
        file.truncate(3 << 30)
    for words in ["import"], ["run", "--config"], ["run", "--seeds"]:
        here.contest()
        assert "result_1.json: the file is over the limit of 64 MiB" in here.error(
            *words, "result_1.json"
        )
