"""Turning what a contest's programs print into a score, or into a wrong answer."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from harness.core.records import Case, Verdict
from harness.core.score_lines import UnreadableScore, last_line, read_score

# What `cargo run` prints before the program's own lines.
CARGO_PREAMBLE = re.compile(r"\A.*?^ +Running `[^\n]*`\r?\n", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class ScoreRule:
    """How a contest's score is read."""

    pattern: str
    zero_is_wrong: bool = True
    negative_is_wrong: bool = True
    read: Callable[[str, str], float | None] = read_score

    def scored(self, case: Case, streams: list[str]) -> Case:
        """Give `case` the last score in the streams, or make it a wrong answer."""
        for index in reversed(range(len(streams))):
            try:
                score = self.read(self.pattern, streams[index])
            except UnreadableScore as error:
                return wrong(case, str(error))
            if score is None:
                continue
            if (score == 0 and self.zero_is_wrong) or (score < 0 and self.negative_is_wrong):
                reason = self.reason([streams[index]]) or self.reason(streams)
                return wrong(case, joined(refusal(score), reason))
            return replace(case, score=score)
        return wrong(case, joined("no score line was found", self.reason(streams)))

    def reason(self, streams: list[str]) -> str:
        """Find the last line that is no score, and not cargo's."""
        own = (CARGO_PREAMBLE.sub("", text) for text in streams)
        return last_line("\n".join(own), skip=self.pattern)


def refusal(score: float) -> str:
    """Why a score of 0 or below is a wrong answer."""
    key = " (if that is legal, set `negative_is_wrong = false`)" if score < 0 else ""
    return f"the score is {score:g}{key}"


def without_negative(case: Case) -> Case:
    """Make a stored case with a negative score a wrong answer."""
    return wrong(case, refusal(case.score)) if case.score < 0 else case


def wrong(case: Case, cause: str) -> Case:
    """Make `case` a wrong answer."""
    return replace(case, verdict=Verdict.WA, score=0, message=cause)


def joined(*parts: str) -> str:
    """Make a message of those parts that are not empty."""
    return ": ".join(filter(None, parts))
