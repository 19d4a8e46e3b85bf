"""The calls and structures of Windows that Python does not offer, under their own names."""

import ctypes
import sys
from collections.abc import Callable
from ctypes import POINTER, Structure, c_int64, c_size_t, c_uint64, c_void_p
from ctypes.wintypes import BOOL, DWORD, HANDLE, INT, LONG, LPCWSTR, UINT
from typing import Any

assert sys.platform == "win32"

CREATE_SUSPENDED = 0x4
PROCESS_QUERY_INFORMATION = 0x400
SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX = 0x1, 0x2
JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION = 0x400
JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE = 0x2000
JOB_OBJECT_MSG_NEW_PROCESS = 6
TICKS_PER_SECOND = 10_000_000


class JOBOBJECT_BASIC_ACCOUNTING_INFORMATION(Structure):
    JobObjectInformationClass = 1
    _fields_ = (
        ("TotalUserTime", c_int64),
        ("TotalKernelTime", c_int64),
        ("ThisPeriodTotalUserTime", c_int64),
        ("ThisPeriodTotalKernelTime", c_int64),
        ("TotalPageFaultCount", DWORD),
        ("TotalProcesses", DWORD),
        ("ActiveProcesses", DWORD),
        ("TotalTerminatedProcesses", DWORD),
    )


class JOBOBJECT_ASSOCIATE_COMPLETION_PORT(Structure):
    JobObjectInformationClass = 7
    _fields_ = (("CompletionKey", c_void_p), ("CompletionPort", HANDLE))


class JOBOBJECT_BASIC_LIMIT_INFORMATION(Structure):
    _fields_ = (
        ("PerProcessUserTimeLimit", c_int64),
        ("PerJobUserTimeLimit", c_int64),
        ("LimitFlags", DWORD),
        ("MinimumWorkingSetSize", c_size_t),
        ("MaximumWorkingSetSize", c_size_t),
        ("ActiveProcessLimit", DWORD),
        ("Affinity", c_size_t),
        ("PriorityClass", DWORD),
        ("SchedulingClass", DWORD),
    )


class JOBOBJECT_EXTENDED_LIMIT_INFORMATION(Structure):
    JobObjectInformationClass = 9
    _fields_ = (
        ("BasicLimitInformation", JOBOBJECT_BASIC_LIMIT_INFORMATION),
        ("IoInfo", c_uint64 * 6),
        ("ProcessMemoryLimit", c_size_t),
        ("JobMemoryLimit", c_size_t),
        ("PeakProcessMemoryUsed", c_size_t),
        ("PeakJobMemoryUsed", c_size_t),
    )


class PROCESS_MEMORY_COUNTERS(Structure):
    _fields_ = (
        ("cb", DWORD),
        ("PageFaultCount", DWORD),
        ("PeakWorkingSetSize", c_size_t),
        ("WorkingSetSize", c_size_t),
        ("QuotaPeakPagedPoolUsage", c_size_t),
        ("QuotaPagedPoolUsage", c_size_t),
        ("QuotaPeakNonPagedPoolUsage", c_size_t),
        ("QuotaNonPagedPoolUsage", c_size_t),
        ("PagefileUsage", c_size_t),
        ("PeakPagefileUsage", c_size_t),
    )


_kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)


def _call(name: str, result: type, *arguments: type) -> Callable[..., Any]:
    """A function of kernel32, which raises OSError in place of returning 0."""

    def checked(value: Any, *_: object) -> Any:
        if not value:
            raise ctypes.WinError(ctypes.get_last_error())
        return value

    function = _kernel32[name]
    function.restype, function.argtypes, function.errcheck = result, arguments, checked
    return function


CreateJobObjectW = _call("CreateJobObjectW", HANDLE, c_void_p, LPCWSTR)
AssignProcessToJobObject = _call("AssignProcessToJobObject", BOOL, HANDLE, HANDLE)
IsProcessInJob = _call("IsProcessInJob", BOOL, HANDLE, HANDLE, POINTER(BOOL))
TerminateJobObject = _call("TerminateJobObject", BOOL, HANDLE, UINT)
SetInformationJobObject = _call("SetInformationJobObject", BOOL, HANDLE, INT, c_void_p, DWORD)
QueryInformationJobObject = _call(
    "QueryInformationJobObject", BOOL, HANDLE, INT, c_void_p, DWORD, c_void_p
)
CreateIoCompletionPort = _call("CreateIoCompletionPort", HANDLE, HANDLE, HANDLE, c_size_t, DWORD)
GetQueuedCompletionStatus = _call(
    "GetQueuedCompletionStatus", BOOL, HANDLE, c_void_p, c_void_p, c_void_p, DWORD
)
PostQueuedCompletionStatus = _call(
    "PostQueuedCompletionStatus", BOOL, HANDLE, DWORD, c_size_t, c_void_p
)
GetProcessMemoryInfo = _call("K32GetProcessMemoryInfo", BOOL, HANDLE, c_void_p, DWORD)
SetErrorMode = _kernel32.SetErrorMode
NtResumeProcess = ctypes.WinDLL("ntdll").NtResumeProcess  # `Popen` keeps no handle of the thread
NtResumeProcess.restype, NtResumeProcess.argtypes = LONG, [HANDLE]


def processor_cores() -> bytes:
    """The records of GetLogicalProcessorInformationEx for RelationProcessorCore, if it has any."""
    ask, size = _kernel32.GetLogicalProcessorInformationEx, DWORD()
    ask(0, None, ctypes.byref(size))
    records = ctypes.create_string_buffer(size.value)
    return records.raw[: size.value] if ask(0, records, ctypes.byref(size)) else b""
