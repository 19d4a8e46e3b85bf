"""Reading C++ text: its includes, other directives and strings."""

import re
from dataclasses import dataclass

# Tokens in which a `#` begins no directive. Numbers are matched so that 1'000 opens no literal.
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
INCLUDE = re.compile(r'#[ \t]*+include[ \t]*+(?:"([^"\n]{1,300})"|<([^>\n]{1,300})>)')
ENTRY_POINT = re.compile(r"\bmain\s*\(")
GUARD = re.compile(r"ifndef (\w+)|if ! ?defined[ (]+(\w+)[ )]*")


@dataclass(frozen=True)
class Directive:
    """A preprocessor line, from its `#` to its end; `rest` is without comments."""

    kind: str
    rest: str
    start: int
    end: int


def includes(text: str) -> list[tuple[str, bool]]:
    """List each included name, and whether it is in quotes. Those in comments count too."""
    text = re.sub(r"\r\n?", "\n", text)
    found = INCLUDE.findall(text) + INCLUDE.findall(code_only(text))
    return [(quoted or angled, bool(quoted)) for quoted, angled in dict.fromkeys(found)]


def certain_includes(text: str) -> list[tuple[str, bool]]:
    """List those of the includes that are in no comment and under no `#if` but the guard."""
    directives, guarded = read_directives(re.sub(r"\r\n?", "\n", text))
    found, depth = [], 0
    for directive in directives[1:-1] if guarded else directives:
        depth += directive.kind.startswith("if") - (directive.kind == "endif")
        if directive.kind == "include" and not depth:
            found += includes(f"#include {directive.rest}")
    return found


def code_only(text: str) -> str:
    """Blank out comments and line splices, and mask raw strings. Positions do not change."""

    def hidden(match: re.Match[str]) -> str:
        if match["comment"] or match["splice"]:
            return " " * len(match[0])
        return "~" * len(match[0]) if match["raw"] is not None else match[0].replace("\n", "~")

    return OPAQUE.sub(hidden, text)


def strings(text: str) -> set[str]:
    """Collect the contents of the string literals."""
    return {match["string"] or match["raw"] or "" for match in OPAQUE.finditer(text)}


def read_directives(text: str) -> tuple[list[Directive], bool]:
    """Return the directives, and whether the first and the last are an include guard."""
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
