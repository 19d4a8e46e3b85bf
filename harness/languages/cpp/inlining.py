"""Inlining a C++ file's local includes. No `#if` is evaluated: each stays for the judge."""

import posixpath
from collections.abc import Iterator, Sequence

from harness.core import judge
from harness.core.errors import HarnessError
from harness.languages.bundle import Inlining, SolverSource, place
from harness.languages.cpp.scanning import Directive, includes, read_directives
from harness.languages.paths import is_file, joined_path


class Inliner(Inlining):
    """Inlines the includes that it finds in the `quoted` or the `angled` folders."""

    def __init__(self, source: SolverSource, quoted: Sequence[str], angled: Sequence[str]) -> None:
        super().__init__(source)
        self._quoted, self._angled = [*quoted, *angled], angled
        # For the top level and each open `#if` branch: the files that are certainly included.
        self._branches: list[set[str]] = [set()]

    def inlined(self, name: str) -> str:
        """Return the file's text with its local includes inlined."""
        text = self.read(name)
        directives, guarded = read_directives(text)
        once = any(map(_is_once, directives))
        if once or guarded:
            if any(name in branch for branch in self._branches):
                return ""
            self._branches[-1].add(name)
        needs_guard = once and (name in self.parts or len(self._branches) > 1)
        self.add_part(name)
        self.chain.append(name)
        body = "".join(self._pieces(name, text, directives, guarded)).rstrip("\n") + "\n"
        self.chain.pop()
        if body.endswith("\\\n"):  # or the next line would continue this one
            body += "\n"
        macro = f"PACKED_ONCE_{self.parts.index(name)}"
        return f"#ifndef {macro}\n#define {macro}\n{body}#endif\n" if needs_guard else body

    def _pieces(
        self, name: str, text: str, directives: list[Directive], guarded: bool
    ) -> Iterator[str]:
        done, depth = 0, len(self._branches)
        for directive in directives[1:-1] if guarded else directives:
            new = None
            if directive.kind in ("if", "ifdef", "ifndef"):
                self._branches.append(set())
            elif directive.kind.startswith("el") and len(self._branches) > depth:
                self._branches[-1] = set()
            elif directive.kind == "endif" and len(self._branches) > depth:
                self._branches.pop()
            elif _is_once(directive):
                new = ""
            elif directive.kind == "include" and (header := self._find(name, directive.rest)):
                if self.chain.count(header) > 1:
                    circle = " -> ".join(self.chain[self.chain.index(header) :][:8])
                    where = place(name, text, directive.start)
                    raise HarnessError(f"{where}: includes without a guard form a cycle: {circle}")
                body = self.inlined(header)
                label = posixpath.basename(header)
                new = body and f"// begin {label}\n{body}// end {label}"
            if new is not None:
                yield text[done : directive.start] + new
                done = directive.end
        yield text[done:]

    def _find(self, name: str, rest: str) -> str | None:
        for header, is_quoted in includes(f"#include {rest}")[:1]:
            folders = [posixpath.dirname(name), *self._quoted] if is_quoted else self._angled
            for folder in () if self._is_judges(header, is_quoted, folders) else folders:
                if (path := self.source.name_of(joined_path(folder, header))) in self.source.files:
                    return path
        return None

    def _is_judges(self, header: str, is_quoted: bool, folders: Sequence[str]) -> bool:
        """In quotes, `boost/a.hpp` may be the user's own header, unless Boost itself is there."""
        for library, mark in judge.CPP_LIBRARY_FOLDERS.items():
            if header.startswith(f"{library}/"):
                marks = (self.source.project / folder / library / mark for folder in folders)
                return not is_quoted or any(map(is_file, marks))
        return header in judge.CPP_HEADERS


def _is_once(directive: Directive) -> bool:
    return (directive.kind, directive.rest) == ("pragma", "once")
