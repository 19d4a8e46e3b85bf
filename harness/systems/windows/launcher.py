"""Starting a program in a job object, which holds all that it starts in turn."""

import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress
from ctypes import byref, c_size_t, sizeof
from ctypes.wintypes import BOOL, DWORD

from harness.systems.launching import Launcher, Program, Tree, Wrapper
from harness.systems.pipes import Receiver, ThreadedPipes

assert sys.platform == "win32"

import _winapi  # noqa: E402

from harness.systems.windows import api  # noqa: E402

KILLED = 1  # the exit code
LAST_MESSAGE = 0  # ours, on a job's port
DYING_MILLISECONDS = 10_000


class WindowsLauncher(Launcher):
    """The supervisor is in a job as well, so nothing that it has started can outlive it."""

    counts_orphans = True

    def __init__(self) -> None:
        self.pipes, self.signals = ThreadedPipes(), []
        reader, self._wake_up = os.pipe()
        self.pipes.add(reader, lambda _: None)
        api.AssignProcessToJobObject(_new_job(), _winapi.GetCurrentProcess())
        # Programs inherit this. A crash or a missing DLL would otherwise wait for a click.
        api.SetErrorMode(api.SEM_FAILCRITICALERRORS | api.SEM_NOGPFAULTERRORBOX)

    def start(self, program: Program) -> Tree:
        return Job(program, lambda: os.write(self._wake_up, b"."))

    def wrapped(
        self, argv: list[str], folder: str, stderr: Receiver
    ) -> AbstractContextManager[Wrapper]:
        from harness.systems.windows.wrapper import wrapped

        return wrapped(argv, folder, self.pipes, stderr)


class Job(Tree):
    """Memory is the working set of each process in the job, which is what the judge counts.

    The job's own figure is of committed memory, and would count a large array that is never used.
    An open handle keeps a process's peak readable after its exit.
    """

    def __init__(self, program: Program, on_exit: Callable[[], object]) -> None:
        with ExitStack() as self._handles:
            self._job = _new_job()
            self._handles.callback(_winapi.CloseHandle, self._job)
            self._port = api.CreateIoCompletionPort(-1, None, 0, 1)
            self._handles.callback(_winapi.CloseHandle, self._port)
            _set(self._job, api.JOBOBJECT_ASSOCIATE_COMPLETION_PORT(None, self._port))
            self._root = program.start(creationflags=api.CREATE_SUSPENDED)  # until it is in the job
            self._handles.callback(self._root.kill)
            self.pid, root = self._root.pid, int(self._root._handle)  # type: ignore[attr-defined]
            api.AssignProcessToJobObject(self._job, root)
            self._handles = self._handles.pop_all()
        self._members: dict[int, int] = {}  # process ids, by handle
        self._threads = [
            threading.Thread(target=self._note_members, daemon=True),
            threading.Thread(target=self._await_exit, args=[on_exit], daemon=True),
        ]
        self.started = time.perf_counter()
        api.NtResumeProcess(root)
        for thread in self._threads:
            thread.start()

    def _await_exit(self, on_exit: Callable[[], object]) -> None:
        self.code = self._root.wait()
        self.ended = time.perf_counter()
        on_exit()

    def _note_members(self) -> None:
        message, key, pid = DWORD(), c_size_t(), c_size_t()
        while True:
            fields = byref(message), byref(key), byref(pid)
            api.GetQueuedCompletionStatus(self._port, *fields, _winapi.INFINITE)
            if message.value == LAST_MESSAGE:
                return
            if message.value == api.JOB_OBJECT_MSG_NEW_PROCESS:
                with suppress(OSError):  # it is gone already
                    self._open(pid.value)

    def _open(self, pid: int) -> None:
        rights = api.PROCESS_QUERY_INFORMATION | _winapi.SYNCHRONIZE
        handle, is_ours = _winapi.OpenProcess(rights, False, pid), BOOL()
        api.IsProcessInJob(handle, self._job, byref(is_ours))  # an id is soon used again
        if is_ours:
            self._members[handle] = pid
        else:
            _winapi.CloseHandle(handle)

    def _peaks(self) -> dict[int, int]:
        peaks = {}
        for handle, pid in self._members.copy().items():
            has_ended = _winapi.WaitForSingleObject(handle, 0) == _winapi.WAIT_OBJECT_0
            counters = api.PROCESS_MEMORY_COUNTERS()
            with suppress(OSError):
                api.GetProcessMemoryInfo(handle, byref(counters), sizeof(counters))
            peaks[pid] = counters.PeakWorkingSetSize
            if has_ended:
                del self._members[handle]
                _winapi.CloseHandle(handle)
        return peaks

    def kill(self) -> None:
        api.TerminateJobObject(self._job, KILLED)

    def close(self) -> None:
        with self._handles:
            self.kill()
            api.PostQueuedCompletionStatus(self._port, LAST_MESSAGE, 0, None)
            for thread in self._threads:
                thread.join()
            for handle in self._members:  # until then, its files cannot be deleted
                _winapi.WaitForSingleObject(handle, DYING_MILLISECONDS)
            self.measure(float("inf"))
            used = api.JOBOBJECT_BASIC_ACCOUNTING_INFORMATION()
            kind = used.JobObjectInformationClass
            api.QueryInformationJobObject(self._job, kind, byref(used), sizeof(used), None)
            self.cpu_seconds = (used.TotalUserTime + used.TotalKernelTime) / api.TICKS_PER_SECOND


def _new_job() -> int:
    """A job whose processes are killed when its handle closes, as at its holder's death."""
    job: int = api.CreateJobObjectW(None, None)
    limits = api.JOBOBJECT_EXTENDED_LIMIT_INFORMATION()
    limits.BasicLimitInformation.LimitFlags = (
        api.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | api.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
    )
    _set(job, limits)
    return job


def _set(
    job: int,
    what: api.JOBOBJECT_EXTENDED_LIMIT_INFORMATION | api.JOBOBJECT_ASSOCIATE_COMPLETION_PORT,
) -> None:
    api.SetInformationJobObject(job, what.JobObjectInformationClass, byref(what), sizeof(what))
