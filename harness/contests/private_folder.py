"""Moved."""

from harness.contests.project_copy import PICTURES as PICTURES
