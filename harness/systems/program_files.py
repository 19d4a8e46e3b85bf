"""The stack size in the header of a Windows program, which its linker wrote there.

Changing it after the build serves every compiler and every build command.
"""

import os
import struct
from pathlib import Path

from harness.systems.base import MIB

HEADERS_BYTES = 4096
POINTER_TO_HEADER = 0x3C
MAGIC, STACK_RESERVE = 24, 96  # from the start of the header
# By the magic number: the field's format, and the most MiB. Each thread reserves as much.
KINDS = {b"\x0b\x01": ("<I", 256), b"\x0b\x02": ("<Q", 1 << 16)}


def enlarge_stack(path: Path, mib: int) -> None:
    """Raise the program's stack to `mib`. Any other file stays as it is."""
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
