"""Which files of a source the solver uses, and whether it would use a copy of them."""

import os
import re
from pathlib import Path

from harness.contest.base import Contest
from harness.core.snapshot import Snapshot
from harness.core.text import printed_text
from harness.languages import C_SUFFIXES, trace

NAMED_WHEN_USED = C_SUFFIXES | {".py", ".rs"}  # Go and C#, say, take in a whole folder


class Reach:
    """The solver uses the files in `used`, and reaches those in `absolute` by an absolute path.

    `is_known` is false if the commands name no file of code, as with `make`.
    """

    def __init__(self, contest: Contest, project: Path, source: Snapshot) -> None:
        project = project.resolve()
        commands = [*(step.command for step in contest.build_steps(source)), contest.solve_command]
        paths = {name: Path(os.path.normpath(project / name)) for name in source.files}
        by_absolute = trace(project, filter(Path.is_file, paths.values()), commands)
        named = _mentioned(source, " ".join(word for each in commands for word in each.words))
        self.absolute = {name for name, path in paths.items() if by_absolute.get(path)}
        self.used = named | {name for name in paths if paths[name].suffix not in NAMED_WHEN_USED}
        self.is_known = any(paths[name].suffix in NAMED_WHEN_USED for name in named)


def _mentioned(source: Snapshot, commands: str) -> set[str]:
    """Find the files that the commands name, and those that such files name in turn."""
    if "Cargo.toml" in source.files and "cargo" in commands:
        commands += " src"
    found, texts = set[str](), [commands]
    while texts:
        words = set(re.findall(r"[\w-]+", texts.pop()))
        for name in source.files.keys() - found:
            if words & {*Path(name).parent.parts, *re.findall(r"[\w-]+", Path(name).stem)[:1]}:
                found.add(name)
                texts.append(printed_text(source.files[name]))
    return found
