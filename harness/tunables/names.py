"""Which places a name stands for, and whether they are one value. `tune` and `--set` agree."""

from collections.abc import Sequence
from contextlib import suppress

from harness.core.errors import HarnessError
from harness.tunables.literals import QUOTES, Constant, parse_number
from harness.tunables.marks import Tunable
from harness.tunables.reach import Reach


def lines_to_set(tunables: Sequence[Tunable], reach: Reach, name: str) -> list[Tunable]:
    """Find the lines of that name: in the files that the solver uses, if those have any."""
    lines = [each for each in tunables if each.constant and each.name == name]
    return [each for each in lines if each.file in reach.used] or lines


def unrelated_places(namesakes: Sequence[Tunable]) -> str:
    """Name the places, unless they are one value: with at most one range, and equal literals."""
    ranged = {each.place for each in namesakes if each.parameter or each.fault}
    values = {_value(each.constant) for each in namesakes if each.constant}
    is_one = len(ranged) <= 1 and len(values) <= 1
    return "" if is_one else ", ".join(dict.fromkeys(each.place for each in namesakes))


def refuse_shared_name(namesakes: Sequence[Tunable]) -> None:
    """Refuse to give one value to unrelated constants."""
    if places := unrelated_places(namesakes):
        raise HarnessError(
            f"{places}: the parameter {namesakes[0].name} stands twice; rename one, "
            "or, if they are one constant, give them one value and one range"
        )


def _value(constant: Constant) -> float | str:
    if constant.form in QUOTES:
        return constant.written[1:-1]
    with suppress(HarnessError):
        return parse_number(constant.digits, whole=False)
    return {"true": 1, "false": 0}.get(constant.written.lower(), constant.written)
