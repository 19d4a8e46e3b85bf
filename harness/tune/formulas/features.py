"""The features that `--by` names, and their values on any seeds."""

import re
from collections.abc import Sequence

from harness.core.errors import HarnessError
from harness.core.inputs import derived_features, needed_names
from harness.tune.study import Inputs, Study
from harness.tune.target import Target

LONGEST_NAME = 16  # so that a formula stays within the length of an expression

Rows = dict[int, dict[str, float]]  # the features of each seed


def check_features(names: Sequence[str], target: Target) -> None:
    """Refuse what is not known before the solver runs, or cannot be part of a constant's name."""
    contest = target.contest
    if names and all(each.choices for each in target.space):
        raise HarnessError("--by: no parameter has a range; for choices, see `ahc choose`")
    for name in names:
        needed = needed_names(contest.input_numbers, [name])
        if other := next((each for each in needed if each not in contest.feature_names), None):
            known = ", ".join(contest.feature_names) or 'none until `features = "W D N"` names some'
            raise HarnessError(
                f"--by: {other!r:.60} is no feature that an input has before it is played; "
                f"those are {known}"
            )
        if not re.fullmatch(rf"\w{{1,{LONGEST_NAME}}}", name, re.ASCII):
            raise HarnessError(f"--by: give {name} a name of up to {LONGEST_NAME} ASCII characters")


def read_features(names: Sequence[str], inputs: Inputs, seeds: list[int]) -> Rows:
    """Make each seed's input, and return its features. Each must be a number."""
    bench, rows = inputs.bench(), Rows()
    for seed, case in bench.inputs(seeds).items():
        found = case.data | derived_features(bench.contest.input_numbers, case.data)
        rows[seed] = {n: value for n in names if isinstance(value := found.get(n), int | float)}
        if lacking := [name for name in names if name not in rows[seed]]:
            raise HarnessError(f"--by: seed {seed} has no number for {lacking[0]}")
    return rows


def study_features(names: Sequence[str], inputs: Inputs, study: Study) -> Rows:
    """Read the study's seeds, without the features that are the same on all. One must be left."""
    rows = read_features(names, inputs, study.seeds)
    kept = [name for name in names if len({row[name] for row in rows.values()}) > 1]
    if not kept:
        raise HarnessError(f"--by: the study's seeds all have the same {' and '.join(names)}")
    return {seed: {name: row[name] for name in kept} for seed, row in rows.items()}
