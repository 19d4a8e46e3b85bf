"""A copy of a C++ source that reads its marked values at run time, so that trials share a build.

    constexpr double HEAT = 2.5;   becomes   const double HEAT = (ahc_tuned_1a2b.value0);

Where the code needs a constant, as for an array's size, the copy does not compile. That holds for
`#if` too, which would take a plain name for 0 but cannot take a member.
"""

import re
from collections.abc import Iterable
from pathlib import Path

from harness.contest.space import Parameter, Values
from harness.core.snapshot import Snapshot, digest
from harness.core.text import editable_text, saved_like
from harness.languages import C_SUFFIXES
from harness.languages.cpp.compiler import SUFFIXES
from harness.languages.cpp.scanning import code_only
from harness.tunables.literals import BOOL_FORMS, NUMBER_FORMS, Constant, write_literal
from harness.tunables.marks import read_marks

PREFIX = "AHC_TUNED_"  # of the variables
HOLDER = "ahc_tuned_"
INCLUDE = "#include <cstdlib>"
SUFFIX = re.compile(r"\w*")
DECLARATION = re.compile(
    r"(?P<words>\b(?:(?:static|inline|const|constexpr)\s+){1,4}+)"
    r"[^=;(){}#]{0,200}?\b(?P<name>\w++)\s*+[={](?P<value>[^;]{0,2000}+);"
)
MACRO = re.compile(r"#[ \t]*+define[ \t]++(?P<name>\w++)(?P<value>.*)")


def readable(source: Snapshot, files: Iterable[str], space: list[Parameter]) -> list[Parameter]:
    """Keep the parameters whose marked lines in `files` all hold a number or a bool in C++."""
    others = {
        constant.name
        for file in files
        for constant in _constants(editable_text(source.files[file]), file)
        if Path(file).suffix not in C_SUFFIXES - {".c"}
        or constant.form not in (*NUMBER_FORMS, *BOOL_FORMS)
    }
    return [each for each in space if each.name not in others]


def variables(parameters: list[Parameter], values: Values) -> dict[str, str]:
    """Return the environment from which such a copy reads `values`."""
    return {PREFIX + each.name: repr(float(values[each.name])) for each in parameters}


def reading(source: Snapshot, files: Iterable[str], parameters: list[Parameter]) -> Snapshot:
    """Return the source with the marked lines of `parameters` in `files` read at run time."""
    by_name = {each.name: each for each in parameters}
    texts = {f: editable_text(source.files[f]) for f in source.files if f.endswith(SUFFIXES)}
    heads = dict.fromkeys(texts, f"{INCLUDE}\n#line 1\n")  # before any `#define int long long`
    for file in files:
        head, texts[file] = _with_holder(editable_text(source.files[file]), file, by_name)
        heads[file] = head or heads.get(file, "")
    texts = {file: text for file, text in texts.items() if Path(file).suffix in C_SUFFIXES}
    varying = _varying([code_only(text) for text in texts.values()], set(by_name))
    edited = {file: heads.get(file, "") + _demoted(text, varying) for file, text in texts.items()}
    return source | Snapshot({f: saved_like(source.files[f], text) for f, text in edited.items()})


def _constants(text: str, file: str) -> list[Constant]:
    return [line.constant for line in read_marks(text, file) if line.constant]


def _with_holder(text: str, file: str, parameters: dict[str, Parameter]) -> tuple[str, str]:
    """Return the lines that read the values, and the text with those in place of its literals."""
    holder, members = HOLDER + digest(file), list[str]()
    for constant in reversed(_constants(text, file)):
        if not (parameter := parameters.get(constant.name)):
            continue
        start, stop = constant.span.start, constant.span.stop
        suffix = "".join(SUFFIX.findall(text, stop)[:1])
        ends = parameter.choices or (parameter.low, parameter.high)
        literals = [constant.written, *(write_literal(constant.form, end) for end in ends)]
        widest = " + ".join(literal + suffix for literal in literals)
        kind = "bool" if constant.form in BOOL_FORMS else f"decltype({widest})"
        read = f'std::atof(std::getenv("{PREFIX}{constant.name}"))'
        member = f"value{len(members)}"
        members.append(f"{kind} {member} = static_cast<{kind}>({read});")
        text = f"{text[:start]}({holder}.{member}){text[stop + len(suffix) :]}"
    guard = holder.upper()
    lines = (
        *(f"#ifndef {guard}", f"#define {guard}", INCLUDE),
        f"static struct {{ {' '.join(members)} }} const {holder}{{}};",
        *("#endif", "#line 1", ""),
    )
    return "\n".join(lines) if members else "", text


def _varying(codes: list[str], names: set[str]) -> set[str]:
    """Add to `names` the constants and macros that are computed from them."""
    found = [
        match for code in codes for each in (DECLARATION, MACRO) for match in each.finditer(code)
    ]
    while more := {each["name"] for each in found if _uses(each["value"], names)} - names:
        names = names | more
    return names


def _uses(expression: str, names: set[str]) -> bool:
    return HOLDER in expression or not names.isdisjoint(re.findall(r"\w+", expression))


def _demoted(text: str, varying: set[str]) -> str:
    """Turn `constexpr` into `const` where the value is known only at run time."""
    code = code_only(text)
    for match in reversed(list(DECLARATION.finditer(code))):
        words = match["words"].split()
        if {"const", "constexpr"} & {*words} and _uses(match["value"], varying):
            if "static" in words and _is_in_plain_class(code[: match.start()]):
                words.append("inline")
            kept = dict.fromkeys("const" if word == "constexpr" else word for word in words)
            text = f"{text[: match.start()]}{' '.join(kept)} {text[match.end('words') :]}"
    return text


def _is_in_plain_class(code: str) -> bool:
    """Whether `code` ends among the members of a class that is no template.

    A template's members may be initialised after their first use, so they must not compile.
    """
    heads, start = [], 0
    for match in re.finditer(r"[{};]", code):
        if match[0] == "{":
            heads.append(code[start : match.start()])
        elif match[0] == "}":
            del heads[-1:]
        start = match.end()
    in_class = heads and re.search(r"\b(?:struct|class)\b[^()]*$", heads[-1])
    return bool(in_class) and not any(re.search(r"\btemplate\b", head) for head in heads)
