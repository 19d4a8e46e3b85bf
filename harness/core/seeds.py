"""Lists of seeds, written like `7`, `0-149` or `0-9,42`."""

import re
from collections.abc import Iterable

from harness.core.errors import HarnessError

MAX_SEED = 2**64 - 1
MAX_CASES = 1_000_000


def parse_seeds(text: str) -> list[int]:
    """The seeds in the order written, each once; both ends of a range count."""
    ranges = [_parse_range(part.strip()) for part in text.split(",")]
    if sum(part.stop - part.start for part in ranges) > MAX_CASES:
        raise HarnessError(f"seeds: a run holds at most {MAX_CASES:,} seeds")
    return list(dict.fromkeys(seed for part in ranges for seed in part))


def _parse_range(text: str) -> range:
    match = re.fullmatch(r"([0-9]{1,30})(?:\s*-\s*([0-9]{1,30}))?", text)
    if not match:
        raise HarnessError(f"seeds: {text[:70]!r} is no seed or range; write 7, 0-149 or 0-9,42")
    first, last = int(match[1]), int(match[2] or match[1])
    if first > last:
        raise HarnessError(f"seeds: the range {text!r} runs backwards")
    if last > MAX_SEED:
        raise HarnessError(f"seeds: {last} is over the largest seed, {MAX_SEED}")
    return range(first, last + 1)


def format_seeds(seeds: Iterable[int]) -> str:
    """The shortest text that `parse_seeds` turns back into `seeds`."""
    spans: list[list[int]] = []
    for seed in seeds:
        if spans and spans[-1][1] + 1 == seed:
            spans[-1][1] = seed
        else:
            spans.append([seed, seed])
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in spans)
