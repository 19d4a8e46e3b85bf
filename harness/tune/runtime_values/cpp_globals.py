"""Finding a C++ global that a copy would read before it has its value.

A global that is computed from literals has its value from the start. One that is computed from a
run-time value is 0 until its turn comes, in the order of its translation unit. So no global's
initialiser may lead to a later one of that kind, or to one of another unit. This follows names
alone, and so errs towards finding one.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from harness.core.errors import HarnessError
from harness.languages.cpp.compiler import SUFFIXES
from harness.languages.cpp.scanning import DIRECTIVE, INCLUDE, OPAQUE
from harness.tune.runtime_values.marked import SYMBOL

NAMESPACE = re.compile(r'\b(?:namespace\b[\w\s:]*|extern\s*(?:"C\+*"\s*)?)$')
CLASS = re.compile(r"\b(?:struct|class|union)\b(?:\s*alignas\s*\([^()]*\))?[^()=]*$")
WORD = re.compile(r"\b[A-Za-z_]\w*")
DECLARED = re.compile(r"\b([A-Za-z_]\w*+)\s*+(?=[=({[;,:])")
FUNCTION = re.compile(r"(?:[^=]*\boperator\b[^(]*|[^=]*)\(\)[^=]*\{}")
PROTOTYPE = re.compile(r"[^=({]*\(\s*(?:\)|\w+\s+\w)")
NOT_DECLARED = re.compile(r"(?<==)[^,;]*|\w+\s*::")  # a variable's value, and its qualifiers
NO_VARIABLE = re.compile(r"\s*(?:using|typedef|static_assert|extern(?![^=]*[={]))\b")
ANGLES = re.compile(r"(?<!operator)<[^<>;{}]*>")
KEYWORDS = frozenset(
    {"std", "const", "noexcept", "decltype", "alignas", "final", "public", "private", "protected"}
)


@dataclass(frozen=True, eq=False)
class Declaration:
    """What stands outside functions: a macro, a function, a type, a global or a static member."""

    unit: str
    place: int
    text: str
    names: list[str]  # that it declares
    is_variable: bool

    @property
    def words(self) -> set[str]:
        """The names that it uses. A global does not use those that it declares."""
        own = self.names[-1:] if self.is_variable else ()
        return set(WORD.findall(self.text)).difference(own)


def refuse_early_reads(codes: dict[str, str]) -> None:
    """Raise if a global of these files, which are without comments, may be read too early."""
    included = {f for code in codes.values() for f in _included(code, codes)}
    units = [file for file in codes if file.endswith(SUFFIXES) and file not in included]
    found = [
        Declaration(unit, place, *each)
        for unit in units or codes
        for place, each in enumerate(_declarations(_joined(unit, codes, {unit})))
    ]
    uses = _uses(found)
    reach = {each: _reached(each, uses) for each in found if each.is_variable}
    varying = {each for each in reach if any(SYMBOL in other.text for other in reach[each])}
    for reader, reached in reach.items():
        for read in sorted(reached & varying, key=lambda each: each.place):
            is_unordered = re.match(r"\s*template\b", read.text)
            if is_unordered or read.unit != reader.unit or read.place > reader.place:
                raise HarnessError(f"a global may read {read.names[-1]} before that is set")


def _included(code: str, codes: dict[str, str]) -> list[str]:
    names = {PurePosixPath(quoted or angled).name for quoted, angled in INCLUDE.findall(code)}
    return [file for file in codes if PurePosixPath(file).name in names]


def _joined(file: str, codes: dict[str, str], seen: set[str]) -> str:
    """Return a file with each of the solver's headers in place of its first `#include`."""

    def headers(include: re.Match[str]) -> str:
        new = [each for each in _included(include[0], codes) if each not in seen]
        seen.update(new)
        return "\n".join(_joined(each, codes, seen) for each in new)

    return INCLUDE.sub(headers, codes[file])


def _declarations(code: str) -> Iterator[tuple[str, list[str], bool]]:
    """Yield the text of each, the names that it declares, and whether it is a variable."""
    code = OPAQUE.sub(" ", code)
    macros = [each["rest"] for each in DIRECTIVE.finditer(code) if each["kind"] == "define"]
    yield from (("", WORD.findall(macro)[:1], False) for macro in macros)  # known everywhere
    yield from _in_scope(DIRECTIVE.sub("", code), is_class=False, template="")
    yield from ((macro, WORD.findall(macro)[:1], False) for macro in macros)  # may use any name


def _in_scope(code: str, *, is_class: bool, template: str) -> Iterator[tuple[str, list[str], bool]]:
    for text, outline in _statements(code):
        head, _, rest = outline.partition("{}")
        is_function = FUNCTION.fullmatch(outline) or PROTOTYPE.match(text)
        declared = DECLARED.findall(outline if is_function else NOT_DECLARED.sub("", outline))
        names = [name for name in declared if name not in KEYWORDS]
        is_variable = not is_function and not NO_VARIABLE.match(outline)
        if rest and CLASS.search(head):
            is_template = re.search(r"\btemplate\b", template + head)
            body = text[text.index("{") + 1 : text.rindex("}")]
            yield from _in_scope(body, is_class=True, template="template " if is_template else "")
            is_variable = bool(WORD.search(rest))
        if names and (not is_class or (is_variable and re.search(r"\bstatic\b", outline))):
            yield template + text, names, is_variable


def _statements(code: str) -> Iterator[tuple[str, str]]:
    """Yield each statement outside braces, and its outline, in which all brackets are empty."""
    start = depth = done = 0
    outline = ""
    for match in re.finditer(r"[][(){};]", code):
        sign = match[0]
        if not depth:
            outline += code[done : match.start()]
            if sign == "}" or (sign == "{" and NAMESPACE.search(outline)):
                outline, start, done = "", match.end(), match.end()
                continue
            outline += sign
        depth = max(0, depth + (sign in "[({") - (sign in "])}"))
        done = match.end()
        if depth:
            continue
        outline += sign if sign in "])}" else ""
        while ANGLES.search(outline):
            outline = ANGLES.sub(" ", outline)
        goes_on = re.match(r"\s*[,{]", code[done : done + 200])  # as after a member's initialiser
        is_function = FUNCTION.fullmatch(outline) and not CLASS.search(outline.partition("{")[0])
        if sign == ";" or (is_function and not goes_on):
            yield code[start:done], outline
            outline, start = "", done


def _uses(found: list[Declaration]) -> dict[Declaration, list[Declaration]]:
    """For each declaration, list all of those names that it has and that are declared by then."""
    by_name, first = defaultdict(list), dict[tuple[str, str], int]()
    for each in found:
        for name in each.names:
            by_name[name].append(each)
            first.setdefault((each.unit, name), each.place)
    texts = {(each.unit, each.text) for each in found}  # a unit has its own copy of a header's
    return {
        each: [
            other
            for word in each.words
            if first.get((each.unit, word), len(found)) <= each.place
            for other in by_name.get(word, ())
            if other.unit == each.unit or (each.unit, other.text) not in texts
        ]
        for each in found
    }


def _reached(start: Declaration, uses: dict[Declaration, list[Declaration]]) -> set[Declaration]:
    reached, waiting = {start}, [start]
    while waiting:
        new = set(uses[waiting.pop()]) - reached
        reached |= new
        waiting += new
    return reached
