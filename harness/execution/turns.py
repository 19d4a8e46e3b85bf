"""Playing runs and their baseline in turns, seed by seed, with each case stored as it ends."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

from harness.analysis.challenge import Challenge
from harness.analysis.summary import Summary
from harness.core.records import Case, Run, Verdict
from harness.execution.baseline_player import BaselinePlayer
from harness.execution.bench import Bench
from harness.execution.run_progress import run_progress
from harness.execution.scheduler import Request
from harness.store import Store


@dataclass
class PlayedRun:
    """A run that is being played, and what its cases have shown so far."""

    run: Run
    bench: Bench
    summary: Summary
    challenge: Challenge | None
    done: set[int] = field(default_factory=set)
    has_negative_score: bool = False

    def add(self, case: Case) -> None:
        """Take in a stored case."""
        self.done.add(case.seed)
        self.has_negative_score |= case.score < 0
        self.summary.add(case)
        if self.challenge:
            self.challenge.add(case)


def play_in_turns(
    store: Store, runs: Sequence[PlayedRun], seeds: list[int], player: BaselinePlayer | None
) -> None:
    """Play the seeds that each lacks, until all are played or every run's verdict is settled."""
    by_id, scale = {each.run.id: each for each in runs}, runs[0].summary.scale
    summaries = {run_id: each.summary for run_id, each in by_id.items()}
    with (
        run_progress(summaries, len(seeds)) as advance,
        closing(runs[0].bench.scheduler.play(_requests(store, runs, seeds, player))) as played,
    ):
        for request, case in played:
            if request.keep:
                case = _naming_its_stderr(store, request.tag, case)
                store.add_case(request.tag, case)
            if request.tag in by_id:
                by_id[request.tag].add(case)
            else:
                if player and player.keeps_cases and not player.baseline.run.unranked:
                    scale.add(case)
                for challenge in filter(None, (each.challenge for each in runs)):
                    challenge.add_baseline(case)
            advance(request.tag, case)
            if all(each.challenge and each.challenge.is_settled for each in runs):
                break


def _requests(
    store: Store, runs: Sequence[PlayedRun], seeds: list[int], player: BaselinePlayer | None
) -> Iterator[Request]:
    folders = [store.run_folder(each.run.id).absolute() for each in runs]
    for seed in seeds:
        if player and player.bench and seed in player.baseline.to_play:
            run_id = player.baseline.run.id
            keep = store.run_folder(run_id) if player.keeps_cases else None
            yield player.bench.request(seed, keep=keep, tag=run_id)
        for each, folder in zip(runs, folders, strict=True):
            if seed not in each.done:
                yield each.bench.request(seed, keep=folder, tag=each.run.id)


def _naming_its_stderr(store: Store, run_id: int, case: Case) -> Case:
    """A crash's message has one line of stderr; say where the rest is, if there is more."""
    if case.verdict is Verdict.RE:
        path = store.case_files(run_id, case.seed).stderr
        if path.is_file() and b"\n" in path.read_bytes().strip():
            return replace(case, message=f"{case.message}; see {path}")
    return case
