"""The checkout, and the reference data that may lie beside it."""

from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"


def needs(path):
    """Skip a test where `path`, a part of the reference data, is absent."""
    return pytest.mark.skipif(not path.exists(), reason="../shared is absent")
