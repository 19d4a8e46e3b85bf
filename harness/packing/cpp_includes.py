"""Inlining a C++ file's local includes. No `#if` is evaluated: each stays for the judge."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from harness.core.errors import HarnessError
from harness.languages.cargo import joined_path
from harness.packing.draft import LocalSolver, check_growth, place

JUDGES_LIBRARY = re.compile(  # the headers of the AtCoder Library
    r"atcoder/(?:all|convolution|dsu|fenwicktree|lazysegtree|math|maxflow|mincostflow|modint|scc"
    r"|segtree|string|twosat|internal_(?:bit|csr|math|queue|scc|type_traits))(?:\.hpp)?"
)
# What may hold a `#` that begins no directive. A number is here for its separators, as in 1'000.
OPAQUE = re.compile(
    r"""(?P<comment>//(?:\\\n|[^\n])*+|/\*.*?\*/)
    |(?<!\w)(?:u8|[uUL])?R"(?P<mark>[^\s()\\]{0,16})\((?P<raw>.*?)\)(?P=mark)"
    |"(?P<string>(?:\\.|[^"\\\n])*+)"
    |(?<!\w)[0-9](?:'?[\w.])*+
    |'(?:\\.|[^'\\\n])++'
    |(?P<splice>\\\n)""",
    re.VERBOSE | re.DOTALL,
)
DIRECTIVE = re.compile(r"^[ \t\f]*+(?P<hash>#)[ \t]*+(?P<kind>\w*+)[ \t]*+(?P<rest>.*)", re.M)
HEADER = re.compile(r'"([^"]+)"|<([^>]+)>')
GUARD = re.compile(r"ifndef (\w+)|if ! ?defined[ (]+(\w+)[ )]*")


@dataclass(frozen=True)
class Directive:
    """A preprocessor line, from its `#` to its end; `rest` is without comments."""

    kind: str
    rest: str
    start: int
    end: int


class Inliner:
    """`quoted` and `angled` are the folders to search for each kind of include."""

    def __init__(self, measured: LocalSolver, quoted: Sequence[str], angled: Sequence[str]) -> None:
        self._measured, self._quoted, self._angled = measured, [*quoted, *angled], angled
        self.parts: list[str] = []
        self._open: list[str] = []
        # For the top level and each open `#if` branch: the files that are surely in by now.
        self._branches: list[set[str]] = [set()]
        self._size = 0

    def inlined(self, name: str) -> str:
        """The file's text with its local includes in their places."""
        text = self._measured.text(name)
        self._size += len(text) + 1
        check_growth(name, self._size)
        directives, guarded = _read(text)
        once = any(map(_is_once, directives))
        if once or guarded:
            if any(name in branch for branch in self._branches):
                return ""
            self._branches[-1].add(name)
        needs_guard = once and (name in self.parts or len(self._branches) > 1)
        self.parts += [name] * (name not in self.parts)
        self._open.append(name)
        body = "".join(self._pieces(name, text, directives, guarded)).rstrip("\n") + "\n"
        self._open.pop()
        body += "\n" * body.endswith("\\\n")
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
                if self._open.count(header) > 1:
                    circle = " -> ".join([*self._open[self._open.index(header) :]][:8])
                    where = place(name, text, directive.start)
                    raise HarnessError(f"{where}: includes without a guard go round: {circle}")
                body = self.inlined(header)
                label = posixpath.basename(header)
                new = body and f"// begin {label}\n{body}// end {label}"
            if new is not None:
                yield text[done : directive.start] + new
                done = directive.end
        yield text[done:]

    def _find(self, name: str, rest: str) -> str | None:
        match = HEADER.match(rest)
        if not match or JUDGES_LIBRARY.fullmatch(match[1] or match[2]):
            return None
        folders = [posixpath.dirname(name), *self._quoted] if match[1] else self._angled
        paths = (joined_path(folder, match[1] or match[2]) for folder in folders)
        names = map(self._measured.name_of, paths)
        return next((path for path in names if path in self._measured.source.files), None)


def _is_once(directive: Directive) -> bool:
    return (directive.kind, directive.rest) == ("pragma", "once")


def code_only(text: str) -> str:
    """`text` at its own length, with comments and splices as blanks, and raw strings as tildes."""

    def hidden(match: re.Match[str]) -> str:
        if match["comment"] or match["splice"]:
            return " " * len(match[0])
        return "~" * len(match[0]) if match["raw"] is not None else match[0].replace("\n", "~")

    return OPAQUE.sub(hidden, text)


def strings(text: str) -> set[str]:
    """What the string literals hold."""
    return {match["string"] or match["raw"] or "" for match in OPAQUE.finditer(text)}


def _read(text: str) -> tuple[list[Directive], bool]:
    """The directives, and whether the first and the last are a guard around all the code."""
    code = code_only(text)
    found = [
        Directive(match["kind"], match["rest"].strip(), match.start("hash"), match.end())
        for match in DIRECTIVE.finditer(code)
    ]
    guard = GUARD.fullmatch(f"{found[0].kind} {found[0].rest}") if len(found) > 2 else None
    if not guard or (code[: found[0].start] + code[found[-1].end :]).strip():
        return found, False
    depth = 1
    for directive in found[1:-1]:
        depth += directive.kind.startswith("if") - (directive.kind == "endif")
        if not depth or (depth == 1 and directive.kind in ("else", "elif")):
            return found, False
    defines = (found[1].kind, found[1].rest.split()[:1]) == ("define", [guard[1] or guard[2]])
    return found, defines and found[-1].kind == "endif"
