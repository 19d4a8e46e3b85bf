"""Formulas as lines to paste, whose numbers are marked constants."""

import re
from collections.abc import Sequence

from harness.contest.space import Parameter
from harness.tunables.code import SYNTAXES, Syntax, syntax_of
from harness.tunables.literals import write_literal
from harness.tune.formulas.formula import Formula, features_in
from harness.tune.target import Target

DECLARED_TYPE = r"{name}\s*:\s*(\w+)\s*=|((?:[\w:]+\s+)+){name}\s*[={{(]"  # in Rust, or in C++
NOT_OF_TYPE = {"static", "inline", "const", "constexpr", "constinit", "auto", "let", "mut"}


def formula_code(formulas: Sequence[Formula], target: Target) -> str:
    """Write the new constants, the features that are computed, and then each parameter."""
    syntax = syntax_of(target.source)
    constants = [constant for formula in formulas for constant in formula.constants]
    derived = syntax.definitions(target.contest.input_numbers, features_in(formulas))
    lines = [*(_marked_line(each, syntax) for each in constants), *derived.values()]
    reals = [*derived, *(each.name for each in constants)]
    for formula in formulas:
        parameter, value = formula.parameter, syntax.term(formula.named_term, reals)
        if (kind := _type(parameter, target, syntax)) not in ("double", "f64"):
            value = syntax.cast.format(value=value, type=kind)
        lines.append(syntax.assignment.format(parameter.name, value))
    return "\n".join(syntax.after_input(lines, len(formulas)))


def _marked_line(constant: Parameter, syntax: Syntax) -> str:
    line = syntax.constant.format(constant.name, write_literal("float", constant.default))
    return f"{line}  {syntax.comment.format(f'tune [{constant.domain}]')}"


def _type(parameter: Parameter, target: Target, syntax: Syntax) -> str:
    """Return the type that the parameter's line declares, or else a usual one."""
    for line in (each for each in target.marked if each.name == parameter.name):
        found = re.search(DECLARED_TYPE.format(name=parameter.name), line.code)
        words = (found[1] or found[2]).split() if found and "#" not in line.code else []
        if kind := " ".join(word for word in words if word not in NOT_OF_TYPE):
            return kind
    if not parameter.is_whole:
        return "double"
    if syntax is SYNTAXES["rust"]:
        return "_"
    return "int" if max(-parameter.low, parameter.high) < 2**31 else "long long"
