"""The words for the notices of `init/`."""

from harness.core.formats import count
from harness.core.notices import Notice
from harness.init import notices
from harness.languages import TOOLS


def words(notice: Notice) -> str:
    """Put a notice into words."""
    match notice:
        case notices.Unpacked(given, files):
            return f"Put {count(files, 'file')} of {given} into {TOOLS}/."
        case notices.KeptOwnFiles(given, names):
            more = f" and {len(names) - 3} more" if len(names) > 3 else ""
            return f"kept your {', '.join(names[:3])}{more}, though {given} has other contents."
        case notices.BuildingTools(folder):
            return f"Building {folder}/ with cargo; the first time takes a minute or two."
        case notices.ToolDoesNotBuild(name, folder, has_old_program):
            outcome = "so its old program is used" if has_old_program else "and is left out"
            return f"{name} does not build in {folder}/, {outcome}."
        case notices.NoOfficialScore(folder, status):
            return (
                f"{folder}/: {status}. The inputs are ready-made, and the solver must print its "
                "own `Score = N`. For the official score, install Rust, delete the config "
                "and run `ahc init` again."
            )
        case notices.NothingCanBeScored(folder, status):
            return f"{folder}/: {status}. Nothing can be scored without them."
        case notices.NoInputMade(error):
            return f"No input could be made: {error}"
        case notices.GeneratorDiffers(given):
            return f"The generator's seed 0 is not {given}; it may need more options."
        case notices.GeneratorUnused(inputs):
            return f"gen made no input in any usual way, so the inputs are {inputs}/."
        case notices.TesterUnused(error):
            return f"If the task is interactive, set `tester` yourself: {error}"
        case notices.NoScoreLine(scorer):
            return (
                f"{scorer} showed no score line, so `Score = N` is expected; "
                "else set `score_pattern`."
            )
        case notices.TryingOtherSolver(wrong, other):
            return f"{wrong} gives a wrong answer; trying {other}."
        case notices.TookOtherSolver(wrong, other, case, config):
            return (
                f"{other} was taken, because {wrong} got WA on seed {case.seed} ({case.message}). "
                f"To use {wrong} all the same, delete {config} and add `--solver {wrong}`."
            )
        case notices.OtherObjective(converted):
            return f"{converted} has the other objective, so its runs stay apart."
    raise NotImplementedError(repr(notice))
