"""How two snapshots differ."""

import difflib

from harness.core.snapshot import Snapshot
from harness.core.text import printed_text


def source_diff(a: Snapshot, b: Snapshot) -> str:
    """A unified diff. Two single-file solvers are compared whatever their names."""
    names = [(name, name) for name in sorted(a.files.keys() | b.files.keys())]
    if len(a.files) == len(b.files) == 1:
        names = list(zip(a.files, b.files, strict=True))
    lines: list[str] = []
    for old_name, new_name in names:
        old, new = a.files.get(old_name, b""), b.files.get(new_name, b"")
        if old == new:
            continue
        if b"\0" in old or b"\0" in new:
            lines.append(f"Binary file {new_name} differs")
        else:
            before, after = (printed_text(text).splitlines() for text in (old, new))
            labels = f"a/{old_name}", f"b/{new_name}"
            lines += difflib.unified_diff(before, after, *labels, lineterm="")
    return "\n".join(lines)
