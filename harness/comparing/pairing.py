"""Which of two sides' cases make pairs."""

from collections.abc import Iterable
from dataclasses import dataclass

from harness.core.formats import count
from harness.core.records import Case


@dataclass(frozen=True)
class Pair:
    """One seed on both sides. `difference` is B minus A."""

    a: Case
    b: Case
    difference: float

    @property
    def data(self) -> dict[str, float | str]:
        """The features: A's, since a change may move B's, and else B's."""
        return self.b.data | self.a.data


@dataclass(frozen=True)
class LeftOut:
    """How many seeds are not in the mean, for each reason."""

    in_one_run: int = 0
    different_inputs: int = 0
    not_selected: int = 0
    repeated_inputs: int = 0
    known_failures: int = 0

    def __str__(self) -> str:
        reasons = (
            (self.different_inputs, "whose inputs differ"),
            (self.in_one_run, "that only one run has"),
            (self.not_selected, "that --where does not select"),
            (self.repeated_inputs, "with another seed's input"),
            (self.known_failures, "played only to look for failures"),
        )
        return ", ".join(f"{count(seeds, 'seed')} {why}" for seeds, why in reasons if seeds)


def same_input(a: Case, b: Case) -> bool:
    """Whether two cases of one seed can be paired. If an input is unknown, the seed is trusted."""
    return a.input_hash == b.input_hash or not (a.input_hash and b.input_hash)


def input_of(a: Case, b: Case) -> str | int:
    """What is equal for two pairs that have one input."""
    return b.input_hash or a.input_hash or b.seed


def outcome_names(pairs: Iterable[tuple[Case, Case]]) -> frozenset[str]:
    """Name the [DATA] values that are not the same in two runs' cases on one input.

    A failed case may have printed nothing, and a case with no kept input has no features.
    """
    names: set[str] = set()
    for a, b in (pair for pair in pairs if pair[0].data != pair[1].data):
        names.update(name for name in a.data.keys() & b.data.keys() if a.data[name] != b.data[name])
        if a.accepted and b.accepted and bool(a.input_hash) == bool(b.input_hash):
            names |= a.data.keys() ^ b.data.keys()
    return frozenset(names)
