"""macOS."""

import os
import shlex
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

assert sys.platform != "win32"

from harness.systems.base import MIB  # noqa: E402
from harness.systems.cores import Core  # noqa: E402
from harness.systems.posix import Posix  # noqa: E402

HARD_STACK_MIB = 63  # the hard limit is just under 64
RAISE_STACK = 'ulimit -S -s "$(ulimit -H -s)" 2>/dev/null; exec "$@"'


class MacOS(Posix):
    """It cannot adopt orphans, so the launcher remembers the processes that it has seen."""

    rusage_unit = 1
    compiler_folders = "/opt/homebrew/bin", "/usr/local/bin"

    def cores(self) -> list[Core]:
        """Nothing can be pinned. A program of the default QoS gets a fast core if one is free."""
        cores = super().cores()
        fast = len(cores)
        with suppress(OSError, ValueError):  # macOS 11 has no such name
            fast = int(_output("/usr/sbin/sysctl", "-n", "hw.perflevel0.physicalcpu"))
        return [Core((), index < fast) for index in range(len(cores))]

    def supervisor_start(self) -> tuple[list[str], int]:
        """CPython is linked with a stack size, and such a process may not change the limit."""
        return ["/bin/sh", "-c", RAISE_STACK, "sh", sys.executable], 0

    def enlarge_stacks(self, folder: Path, mib: int) -> None:
        """Only the size in a program's header can pass the hard limit."""
        for parent, _, names in os.walk(folder):
            for path in (Path(parent, name) for name in names):
                if not path.is_symlink() and self.is_executable(path):
                    _enlarge_stack(path, mib)

    def under_debugger(self, argv: Sequence[str], stdin: str) -> list[str]:
        return ["lldb", "-o", f"process launch -i {shlex.quote(stdin)}", "--", *argv]

    def command_to_type(
        self, line: str, folder: Path, variables: Mapping[str, str], stack_mib: float, stem: Path
    ) -> str:
        stack_mib = min(stack_mib, HARD_STACK_MIB)
        return super().command_to_type(line, folder, variables, stack_mib, stem)


def _enlarge_stack(path: Path, mib: int) -> None:
    """A changed program must be signed again, or it is killed. If that fails, the old one stays."""
    from harness.systems.program_files import MOST_MACH_O_MIB, with_mach_o_stack

    if not (changed := with_mach_o_stack(path.read_bytes(), mib)):
        return
    draft, before = path.with_name(f".{path.name}.{os.getpid()}"), path.stat()
    try:
        draft.write_bytes(changed)
        draft.chmod(before.st_mode)
        try:
            _output("/usr/bin/codesign", "--force", "--sign", "-", str(draft))
        except OSError as error:
            flag = f"-Wl,-stack_size,{min(mib, MOST_MACH_O_MIB) * MIB:#x}"
            cause = f"cannot give it a large stack, since codesign failed: {error.strerror}"
            raise OSError(None, f"{cause}; link it with {flag}", str(path)) from None
        os.utime(draft, ns=(before.st_atime_ns, before.st_mtime_ns))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _output(program: str, *arguments: str) -> str:
    """What one of the system's programs prints. Raises OSError with its last line if it fails."""
    import shutil
    import subprocess

    argv = [shutil.which(Path(program).name) or program, *arguments]
    done = subprocess.run(argv, capture_output=True, errors="replace")
    if done.returncode:
        said = done.stderr.strip().rpartition("\n")[2]
        raise OSError(None, said or f"exit code {done.returncode}")
    return done.stdout
