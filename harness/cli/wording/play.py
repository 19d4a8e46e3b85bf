"""The words for the notices of `play/`."""

from collections.abc import Sequence

from harness.cli.wording import command
from harness.core.formats import count
from harness.core.notices import Notice
from harness.core.seeds import format_seeds
from harness.play import notices


def words(notice: Notice) -> str:
    """Put a notice into words."""
    match notice:
        case notices.Started(runs, baseline, cases, slots, scoring):
            names = _runs([run.id for run in runs]).capitalize()
            against = f", in turns with run {baseline.id}" if baseline else ""
            return (
                f"{names} of {runs[0].contest}{against}: {count(cases, 'case')}, "
                f"{slots} at a time, on the {scoring} scale."
            )
        case notices.MoreJobsThanCores(cores):
            return f"more jobs than fast physical cores ({cores}); times and scores will suffer."
        case notices.StarvedCase(run, case):
            return (
                f"{f'Run {run.id}' if run else 'The file'} was late on seed {case.seed} with "
                f"{case.cpu_seconds / case.seconds:.0%} of a core, so it plays that seed again."
            )
        case notices.SeedsWithoutValue(seeds):
            return f"left out {count(seeds, 'seed')} with no known value for --where."
        case notices.SeedsChosen(chosen, among, where):
            return f"{chosen:,} of {count(among, 'seed')} have {where}."
        case notices.CannotPlay(run, error):
            return f"run {run.id} cannot play: {error}. So there will be no verdict."
        case notices.ScoringAgain():
            return "Checking the stored scores with today's scorer..."
        case notices.ScoredAgain(numbers):
            return f"The scorer has changed, and has scored {_runs(numbers)} again."
        case notices.OutdatedRuns(numbers):
            return (
                f"the scorer has changed, and {_runs(numbers)} cannot be scored again. "
                "The old scores set no bests and get no verdict."
            )
        case notices.CannotScoreAgain(error):
            return (
                f"the stored scores are an old scorer's, and today's cannot replace them: {error}"
            )
        case notices.TitleInDoubt(record):
            return (
                f"under today's scorer, the match in which run {record.b.id} became champion is "
                f"{str(record.result).upper()}; {command('tag', record.a.id, 'champion')} hands "
                "the title back."
            )
        case notices.FewNewSeeds(seeds):
            return (
                f"there are ready-made inputs for only {count(seeds, 'new seed')}, too few to "
                "tell a gain from luck on the usual seeds; make more inputs."
            )
        case notices.MarkedButSetAsVariable(name, value):
            return (
                f"{name} is a marked constant, which no variable changes; use --set {name}={value}."
            )
    raise NotImplementedError(repr(notice))


def _runs(numbers: Sequence[int]) -> str:
    return f"run{'s' * (len(numbers) > 1)} {format_seeds(numbers)}"
