"""Steps that pass files to each other through the project, where another solver's do the same."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from harness.contest.cases.case_context import CaseContext
from harness.contest.cases.steps import CasePlan
from harness.contest.links import linked_both_ways
from harness.core.locks import locked

LOCKS = Path("results", "builds", "cache", "seeds")
MOST_LOCKS = 1024


@dataclass(frozen=True)
class SharedFiles:
    """The files of one case that lie in the project. Only a pahcer config has any."""

    plan: CasePlan
    context: CaseContext

    @property
    def solver_uses_them(self) -> bool:
        """Whether they must be held while the solver runs, and not just once it has ended."""
        solver, *later = (step for step in self.plan.steps if step.role != "generate")
        streams = solver.redirections
        if not streams:
            return False
        if self.plan.steps[0].role == "generate" and "{SEED" not in streams.stdin:
            return True
        if not later:
            return False
        writes_its_own = not streams.stdout or (solver.other_solver or solver).named_files
        return bool(writes_its_own) or any(step.role == "solve" for step in later)

    def alone(self) -> AbstractContextManager[None]:
        """Keep away the other cases that use the same files, in this process or another."""
        streams = next(step for step in self.plan.steps if step.role == "solve").redirections
        if not streams:
            return nullcontext()
        names = filter(None, (streams.stdin, streams.stdout))
        key = self.context.seed % MOST_LOCKS if all("{SEED" in name for name in names) else "all"
        return locked(self.context.project / LOCKS / f"{key}.lock")

    @contextmanager
    def held(self, *, publishes: bool) -> Iterator[None]:
        """Have the files alone. Unless the case `publishes`, put back what they held."""
        steps = (step for step in self.plan.steps if step.role != "generate")
        names = [] if publishes else [name for step in steps for name in step.shared_files]
        with self.alone():
            before = {path: _content(path) for path in map(self._in_project, names)}
            try:
                yield
            finally:
                for path, content in before.items():
                    if content is None and path.is_file():
                        path.unlink()
                    elif content is not None and content != _content(path):
                        path.write_bytes(content)

    def linked(self) -> AbstractContextManager[None]:
        """Let the solver's copy reach the files that steps name, even those yet to be written."""
        solvers = [step.other_solver or step for step in self.plan.steps if step.role == "solve"]
        steps = [*solvers, *(self.plan.steps if self.solver_uses_them else ())]
        files = {}
        for name in (name for step in steps for name in step.named_files):
            path = self.plan.path(self.context.workspace, name, self.context.seed)
            real = self._in_project(name)
            if real.parent.is_dir():
                path.parent.mkdir(parents=True, exist_ok=True)
                if not path.parent.samefile(real.parent):
                    files[path] = real
        return linked_both_ways(self.context.workspace, files) if files else nullcontext()

    def _in_project(self, name: str) -> Path:
        return self.plan.path(self.context.project, name, self.context.seed)


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
