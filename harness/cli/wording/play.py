"""The words for the notices of `play/`."""

from harness.core.notices import Notice
from harness.core.seeds import format_seeds
from harness.core.terminal import count
from harness.play import notices


def words(notice: Notice) -> str:
    """Put a notice into words."""
    match notice:
        case notices.Started(runs, baseline, cases, slots, scoring):
            names = f"Run{'s' * (len(runs) > 1)} {format_seeds(run.id for run in runs)}"
            against = f", in turns with run {baseline.id}" if baseline else ""
            return (
                f"{names} of {runs[0].contest}{against}: {count(cases, 'case')}, "
                f"{slots} at a time, on the {scoring} scale."
            )
        case notices.MoreJobsThanCores(cores):
            return f"more jobs than physical cores ({cores}); times and scores will suffer."
        case notices.StarvedCase(run, seed, share):
            return (
                f"Run {run.id} was late on seed {seed} with {share:.0%} of a core, "
                "so it plays that seed again."
            )
        case notices.IncompleteBuild(what):
            return what
        case notices.CannotPlay(cause):
            return f"{cause}. So there will be no verdict."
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
