"""The words for the notices of `tune/`."""

from harness.core.formats import count
from harness.core.notices import Notice
from harness.core.seeds import format_seeds
from harness.tune import notices


def words(notice: Notice) -> str:
    """Put a notice into words."""
    match notice:
        case notices.MarksLeftAlone(file):
            return f"The marks in {file} are left alone, since the solver never names that file."
        case notices.NewStudy(change):
            return f"Starting a new study, because {change}. The old trials stay apart."
        case notices.ReadAtRunTime(names):
            read = ", ".join(names)
            return f"Trials read {read} at run time; the qualifier and final get real literals."
        case notices.BuildForEachTrial(failure):
            return f"Each trial needs a build. With the values read at run time: {failure}"
        case notices.SpaceExhausted():
            return "Every combination has been played and no score has varied, so the search ends."
        case notices.RoundCutShort(kind, played, planned):
            return f"--timeout ends this round ({kind}) after {played} of its {planned} seeds."
        case notices.FewFreshSeeds(seeds, reused):
            again = ", some used by an earlier round" if reused else ""
            return (
                f"No more inputs were found, so the fresh seeds are {format_seeds(seeds)}{again}."
            )
        case notices.FewSeedsOfAllInputs():
            return "The inputs run out, so the round on all inputs may repeat earlier seeds."
        case notices.TrialsKept(study, trials):
            return f"Study {study} keeps its {count(trials, 'trial')}."
        case notices.OutdatedResult(change):
            return f"{change}, so this is the result from before that."
        case notices.LineTooLong(place, columns):
            return f"{place} is now over {columns} columns; shorten its comment."
        case notices.PictureNotWritten(error):
            return f"{error.filename}: {error.strerror}"
    raise NotImplementedError(repr(notice))
