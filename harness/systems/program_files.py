"""The stack size in the header of a Windows or macOS program, which its linker wrote there.

Changing it after the build serves every compiler and every build command.
"""

import os
import struct
from contextlib import suppress
from pathlib import Path

from harness.systems.base import MIB

HEADERS_BYTES = 4096
POINTER_TO_HEADER = 0x3C
MAGIC, STACK_RESERVE = 24, 96  # from the start of the header
# By the magic number: the field's format, and the most MiB. Each thread reserves as much.
KINDS = {b"\x0b\x01": ("<I", 256), b"\x0b\x02": ("<Q", 1 << 16)}
MACH_O_HEADER = struct.Struct("<I8xII12x")  # magic, filetype and ncmds
MH_MAGIC_64, MH_EXECUTE, LC_MAIN = 0xFEEDFACF, 2, 0x80000028
STACK_SIZE = 16  # from the start of LC_MAIN
MOST_MACH_O_MIB = 512  # what the linker's -stack_size allows on arm64


def enlarge_stack(path: Path, mib: int) -> None:
    """Raise a Windows program's stack to `mib`. Any other file stays as it is."""
    with path.open("rb") as file:
        start = file.read(HEADERS_BYTES)
    at = int.from_bytes(start[POINTER_TO_HEADER : POINTER_TO_HEADER + 4], "little")
    header = start[at:]
    if not (start.startswith(b"MZ") and header.startswith(b"PE\0\0")):
        return
    if len(header) < STACK_RESERVE + 8 or not (kind := KINDS.get(header[MAGIC : MAGIC + 2])):
        return
    field, size = kind[0], min(mib, kind[1]) * MIB
    if struct.unpack_from(field, header, STACK_RESERVE)[0] < size:
        before = path.stat()
        with path.open("r+b") as file:
            file.seek(at + STACK_RESERVE)
            file.write(struct.pack(field, size))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))  # build tools go by these


def with_mach_o_stack(program: bytes, mib: int) -> bytearray | None:
    """A macOS program with its stack raised to `mib`. None for another file, or for no change."""
    size, at = min(mib, MOST_MACH_O_MIB) * MIB, MACH_O_HEADER.size
    with suppress(struct.error):  # the file ends early
        magic, kind, commands = MACH_O_HEADER.unpack_from(program)
        for _ in range(commands if (magic, kind) == (MH_MAGIC_64, MH_EXECUTE) else 0):
            command, length = struct.unpack_from("<II", program, at)
            if command == LC_MAIN and struct.unpack_from("<Q", program, at + STACK_SIZE)[0] < size:
                struct.pack_into("<Q", changed := bytearray(program), at + STACK_SIZE, size)
                return changed
            at += max(length, 8)
    return None
