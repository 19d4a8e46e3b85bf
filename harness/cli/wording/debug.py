"""The words for the notices of `debug/`."""

from harness.core.formats import count, table
from harness.core.notices import Notice
from harness.debug import notices
from harness.debug.profiling import Profile

FEW_SAMPLES = 100


def words(notice: Notice) -> str:
    """Put a notice into words."""
    match notice:
        case notices.AsInRun(seed, run_id, values, has_other_source):
            settings = " ".join(f"{name}={value}" for name, value in values.items())
            with_values = f", with its {settings}" if values else ""
            other = " That run had another source; this is the present one." * has_other_source
            return f"Seed {seed} as in run {run_id}{with_values}.{other}"
        case notices.MarkedConstant(name):
            return f"{name} is a marked constant, which no variable changes; use --set."
        case notices.NoSanitizers(compiler):
            return (
                f"{compiler} has no sanitizer libraries, so misuse of pointers goes unseen. "
                "Indexes and overflows are checked, and may show as an illegal instruction."
            )
        case notices.TooManySamples():
            return "perf's samples are too many to read; the case's middle is left out."
    raise NotImplementedError(repr(notice))


def profile_parts(profile: Profile) -> list[str]:
    """The report of `--profile`, with advice if it found nothing."""
    taken = f"{profile.profiler} took {count(profile.samples, 'sample')} of the solver"
    if profile.samples < FEW_SAMPLES:
        taken += ", too few to rely on"
    if not profile.functions:
        advice = "; if a script builds it, have that pass -g" if profile.profiler == "perf" else ""
        return [
            f"{taken}. None was in a line of its sources{advice}."
            if profile.samples
            else f"{taken}."
        ]
    functions = [
        (f"{each.share:.1%}", f"{each.with_calls:.1%}", each.name[:70], each.file)
        for each in profile.functions
    ]
    lines = [
        (f"{each.share:.1%}", f"{each.file}:{each.line}", each.text[:70]) for each in profile.lines
    ]
    return [
        f"{taken}; {profile.outside:.1%} were outside your files.",
        "Time in a library counts for your line that called it.\n",
        table([("Own", "With calls", "Function", "File"), *functions], ">><<") + "\n",
        table([("Own", "Line", ""), *lines], "><<"),
    ]
