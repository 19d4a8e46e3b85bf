"""The words for the notices of `backends/`."""

from harness.backends import notices
from harness.core.notices import Notice


def words(notice: Notice) -> str:
    """Put a notice into words."""
    match notice:
        case notices.BuildingSolver():
            return "Building the solver."
        case notices.BuildingTools():
            return "Building the contest's tools."
        case notices.WaitingForBuild():
            return "Waiting for another run's build."
        case notices.WaitingForWorker(address):
            return f"Waiting for a worker to join {address}."
        case notices.CompilesInEachCase():
            return (
                "numba compiles within each case's time, as it would on the judge. To compile "
                "only once, give each @njit `cache=True`, and before reading the input write "
                '`if sys.argv[-1] == "ONLINE_JUDGE":`, call each function there with arguments of '
                "the real types, and exit."
            )
        case notices.OptionalStepFailed(origin, failure, log):
            return (
                f"{origin}: the build failed: {failure}; the log is {log}. "
                "The solver runs without it, and the next run tries again."
            )
        case notices.OnWorker(warning):
            return f"On a worker, {words(warning)}"
        case notices.CannotPin():
            return "--pin has no effect, since this system cannot keep a job on one core."
        case notices.SolverWasKilled(seed):
            return f"The solver was killed from outside on seed {seed}, so it plays that again."
        case notices.MachineStoodStill(seed, seconds):
            return (
                f"Seed {seed}: the machine stood still for {seconds:.1f} s, "
                "so the case is played again."
            )
        case notices.DataPrintedOften(seed, key):
            return (
                f"Hint: seed {seed} printed `[DATA] {key}` many times, and only the last counts. "
                f"For a curve, print `[TRACE] t=0.12 {'_'.join(key.split())}=34` "
                "and see `ahc trace`."
            )
    raise NotImplementedError(repr(notice))
