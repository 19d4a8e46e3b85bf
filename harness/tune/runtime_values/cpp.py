"""C++ that reads its marked values at run time.

    constexpr double HEAT = 2.5;   becomes   const double HEAT = (the variable's value);

Where the code needs a constant, as for an array's size, the copy does not compile. That holds for
`#if` too, which would take a plain name for 0 but cannot take a member.
"""

import re

from harness.core.errors import HarnessError
from harness.core.snapshot import digest
from harness.languages.cpp.compiler import SUFFIXES
from harness.languages.cpp.scanning import code_only
from harness.tunables.literals import BOOL_FORMS, write_literal
from harness.tune.runtime_values.cpp_globals import CLASS, NAMESPACE, refuse_early_reads
from harness.tune.runtime_values.marked import SYMBOL, Marked

INCLUDE = "#include <cstdlib>\n"
NO_VARIABLE_ARRAYS = '#pragma GCC diagnostic error "-Wvla"\n'
FLOAT_READERS = {"f": "strtof", "l": "strtold"}  # by the literal's suffix
LARGEST_INT = 2**31 - 1
SUFFIX = re.compile(r"\w*")
DECLARATION = re.compile(
    r"(?P<words>\b(?:(?:static|inline|const|constexpr)\s+){1,4}+)"
    r"[^=;(){}#]{0,200}?\b(?P<name>\w++)\s*+[={](?P<value>[^;]{0,2000}+);"
)
MACRO = re.compile(r"#[ \t]*+define[ \t]++(?P<name>\w++)(?P<value>.*)")
BRACKETS = re.compile(r"\[[^][]*+]")


def reading(texts: dict[str, str], marks: list[Marked]) -> dict[str, str]:
    """Return the files' texts, with the values of `marks` read at run time."""
    heads, texts = dict.fromkeys(texts, ""), dict(texts)
    for file in {each.file for each in marks}:
        heads[file], texts[file] = _with_holder(texts[file], [m for m in marks if m.file == file])
    codes = {file: code_only(text) for file, text in texts.items()}
    whole = "\n".join(codes.values())
    varying = _varying(whole, {each.parameter.name for each in marks})
    _refuse_quoted_macros(whole, varying)
    refuse_early_reads(codes)
    first = INCLUDE  # before any `#define int long long`
    if any(_uses(size, varying) for size in BRACKETS.findall(whole)):
        first += NO_VARIABLE_ARRAYS
    return {
        file: (f"{first}{heads[file]}#line 1\n" if heads[file] or file.endswith(SUFFIXES) else "")
        + _demoted(text, varying)
        for file, text in texts.items()
    }


def _with_holder(text: str, marks: list[Marked]) -> tuple[str, str]:
    """Return the lines that read a file's values, and its text with those for its literals.

    Code that runs before the holder is constructed reads the variable itself.
    """
    holder, members = SYMBOL + digest(marks[0].file), list[str]()
    for mark in reversed(marks):
        start, stop = mark.constant.span.start, mark.constant.span.stop
        suffix = "".join(SUFFIX.findall(text, stop)[:1])
        read, member = _read(mark, suffix), f"value{len(members)}"
        members.append(f"decltype({read}) {member} = {read};")
        value = f"({holder}.is_set ? {holder}.{member} : {read})"
        text = text[:start] + value + text[stop + len(suffix) :]
    members.append(f'bool is_set = std::getenv("{marks[0].variable}");')
    definition = f"static struct {{ {' '.join(members)} }} const {holder}{{}};"
    return f"#ifndef {holder.upper()}\n#define {holder.upper()}\n{definition}\n#endif\n", text


def _read(mark: Marked, suffix: str) -> str:
    """Write an expression for the variable's value, with the type that its literal would have."""
    form, parameter = mark.constant.form, mark.parameter
    ends = parameter.choices or (parameter.low, parameter.high)
    widest = " + ".join(write_literal(form, end) + suffix for end in ends)
    kind = "bool" if form in BOOL_FORMS else f"decltype({widest})"
    text = f'std::getenv("{mark.variable}")'
    if form == "float":
        return f"static_cast<{kind}>(std::{FLOAT_READERS.get(suffix.lower(), 'strtod')}({text}, 0))"
    may_widen = "ll" not in suffix.lower() and any(abs(int(end)) > LARGEST_INT for end in ends)
    if may_widen and re.search(r"\b(?:define|auto)\b", mark.code):
        raise HarnessError(f"the type of {parameter.name} would depend on its value; end it in LL")
    return f"static_cast<{kind}>(std::strtoull({text}, 0, 10))"


def _varying(code: str, names: set[str]) -> set[str]:
    """Add to `names` the constants and macros that are computed from them."""
    found = [match for each in (DECLARATION, MACRO) for match in each.finditer(code)]
    while more := {each["name"] for each in found if _uses(each["value"], names)} - names:
        names = names | more
    return names


def _uses(expression: str, names: set[str]) -> bool:
    return SYMBOL in expression or not names.isdisjoint(re.findall(r"\w+", expression))


def _refuse_quoted_macros(code: str, varying: set[str]) -> None:
    """A macro that passes its argument on to one with `#` makes a text of a macro's literal."""
    macros = dict(MACRO.findall(code))
    quoting = {name for name, body in macros.items() if re.search(r"(?<!#)#(?!#)", body)}
    for name, body in macros.items():
        if quoting.intersection(re.findall(r"\w+", body)):
            for arguments in re.findall(rf"\b{name}\s*\(([^;\n]*)", code):
                if quoted := varying.intersection(macros, re.findall(r"\w+", arguments)):
                    raise HarnessError(f"{name} may turn {min(quoted)} into a text")


def _demoted(text: str, varying: set[str]) -> str:
    """Turn `constexpr` into `const` where the value is known only at run time."""
    code = code_only(text)
    for match in reversed(list(DECLARATION.finditer(code))):
        words = match["words"].split()
        if {"const", "constexpr"} & {*words} and _uses(match["value"], varying):
            scope = _scope(code[: match.start()])
            if scope == "class" and "static" in words:
                words.append("inline")
            if scope == "function" and ("constexpr" in words or SYMBOL in match["value"]):
                words.append("static")  # a lambda uses a constant without capturing it
            kept = dict.fromkeys("const" if word == "constexpr" else word for word in words)
            text = f"{text[: match.start()]}{' '.join(kept)} {text[match.end('words') :]}"
    return text


def _scope(code: str) -> str:
    """Say where `code` ends: in a `namespace`, a `class` or a `function`."""
    heads, start = [], 0
    for match in re.finditer(r"[{};]", code):
        if match[0] == "{":
            heads.append(code[start : match.start()])
        elif match[0] == "}":
            del heads[-1:]
        start = match.end()
    if not heads or NAMESPACE.search(heads[-1]):
        return "namespace"
    return "class" if CLASS.search(heads[-1]) else "function"
