"""The script that starts an interactive solver, as the variables from `wrapper.py` describe it.

Its start counts toward the case's time, so it imports only what is built into Python.
"""

# ruff: noqa: E402

import sys

assert sys.platform == "win32"

import _winapi
import nt

PROCESS_DUP_HANDLE = 0x40


def inheritable(process: int, handle: int) -> int:
    """Our own copy of a process's handle."""
    us = _winapi.GetCurrentProcess()
    return _winapi.DuplicateHandle(process, handle, us, 0, True, _winapi.DUPLICATE_SAME_ACCESS)


def main() -> int:
    """Run the solver with our stdin and stdout, and with the supervisor's pipe as its stderr."""
    ours = {name: value for name, value in nt.environ.items() if name.startswith("AHC_WRAPPER_")}
    theirs = {name: value for name, value in nt.environ.items() if name not in ours}
    command = ours["AHC_WRAPPER_COMMAND"]
    if sys.argv[1:]:
        from subprocess import list2cmdline

        command += f" {list2cmdline(sys.argv[1:])}"
    supervisor, stderr = map(int, ours["AHC_WRAPPER_STDERR"].split())
    us = _winapi.GetCurrentProcess()

    class Streams:
        dwFlags, wShowWindow, lpAttributeList = _winapi.STARTF_USESTDHANDLES, 0, None
        hStdInput = inheritable(us, _winapi.GetStdHandle(_winapi.STD_INPUT_HANDLE))
        hStdOutput = inheritable(us, _winapi.GetStdHandle(_winapi.STD_OUTPUT_HANDLE))
        hStdError = inheritable(_winapi.OpenProcess(PROCESS_DUP_HANDLE, False, supervisor), stderr)

    folder = ours["AHC_WRAPPER_FOLDER"]
    solver, *_ = _winapi.CreateProcess(None, command, None, None, True, 0, theirs, folder, Streams)
    _winapi.WaitForSingleObject(solver, _winapi.INFINITE)
    code = _winapi.GetExitCodeProcess(solver)
    with open(ours["AHC_WRAPPER_STATUS"], "wb") as status:  # noqa: PTH123
        status.write(b"%d" % code)
    return int(code != 0)


if __name__ == "__main__":
    sys.exit(main())
