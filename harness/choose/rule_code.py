"""A rule as code in the solver's language."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.choose.rules import Branch, Rule, regions, tested_names
from harness.core.expressions import Operation, Term
from harness.core.inputs import expressions, needed_names
from harness.core.records import Run
from harness.core.score_lines import parse_number
from harness.core.snapshot import Snapshot
from harness.languages.registry import LANGUAGES, language_of
from harness.store import Store
from harness.tunables.files import read_tunables

BINDING = {"+": 1, "-": 1, "*": 2, "/": 2}  # the higher, the tighter


@dataclass(frozen=True)
class Syntax:
    """Templates for one language. `functions` has the names that differ from ours."""

    comment: str
    assignment: str
    conditional: str  # of a test, the value if it holds, and the other value
    real: str  # turns a variable into a floating-point number
    functions: Mapping[str, str]
    compared: str = "{}"  # a variable that is compared with a floating-point number


PLAIN = Syntax("// {}", "{} = {}", "if {} then {} else {}", "real({})", {})
SYNTAXES = {
    "cpp": Syntax(
        "// {}",
        "const auto {} = {};",
        "{} ? {} : {}",
        "double({})",
        {name: f"std::{name}" for name in ("floor", "pow", "log", "sqrt", "min", "max")},
    ),
    "rust": Syntax(
        "// {}",
        "let {} = {};",
        "if {} {{ {} }} else {{ {} }}",
        "({} as f64)",
        {name: f"f64::{name}" for name in ("floor", "sqrt", "min", "max")}
        | {"pow": "f64::powf", "log": "f64::ln"},
        compared="({} as f64)",
    ),
    "python": Syntax(
        "# {}",
        "{} = {}",
        "{1} if {0} else {2}",
        "{}",
        {name: f"math.{name}" for name in ("floor", "log", "sqrt")},
    ),
}


def rule_code(rule: Rule, runs: Sequence[Run], entries: tuple[str, ...], store: Store) -> str:
    """Write the rule for the solver of these runs, after the expressions that it needs."""
    used = {run_id for _, run_id in regions(rule)}
    sources = {run.id: store.source(run) for run in runs if run.id in used}
    settings = _settings([run for run in runs if run.id in used], sources)
    return write_code(rule, entries, settings, _syntax(sources[max(used)]))


def write_code(
    rule: Rule, entries: tuple[str, ...], settings: Mapping[str, Mapping[int, str]], syntax: Syntax
) -> str:
    """Assign each constant of `settings` its run's literal; with none, assign the run's number."""
    needed = needed_names(entries, tested_names(rule))
    derived = {each.name: each.term for each in expressions(entries) if each.name in needed}
    lines = [
        syntax.assignment.format(name, _term(term, syntax, list(derived)))
        for name, term in derived.items()
    ]
    if any("math." in line for line in lines):
        lines.insert(0, "import math")
    numbers = {"run": {run_id: str(run_id) for _, run_id in regions(rule)}}
    for name, literals in (settings or numbers).items():
        value = _conditional(rule, literals, syntax, list(derived))
        lines.append(syntax.assignment.format(name, value))
    place = f", in place of the constant{'s' if len(settings) > 1 else ''}" if settings else ""
    return "\n".join([syntax.comment.format(f"After reading the input{place}:"), *lines])


def _conditional(rule: Rule, literals: Mapping[int, str], syntax: Syntax, reals: list[str]) -> str:
    def is_constant(part: Rule) -> bool:
        return len({literals[run_id] for _, run_id in regions(part)}) == 1

    if not isinstance(rule, Branch) or is_constant(rule):
        return literals[next(regions(rule))[1]]
    name, value = rule.test.name, rule.test.value
    if isinstance(value, str):
        test = f"{name} == {json.dumps(value, ensure_ascii=False)}"
    else:
        number = value if syntax.compared == "{}" else float(value)
        test = f"{name if name in reals else syntax.compared.format(name)} < {number}"
    yes, no = (_conditional(part, literals, syntax, reals) for part in (rule.yes, rule.no))
    is_bare = is_constant(rule.yes) or "{{" in syntax.conditional
    return syntax.conditional.format(test, yes if is_bare else f"({yes})", no)


def _term(term: Term, syntax: Syntax, reals: list[str], binding: int = 0) -> str:
    """Write a term in floating point, in brackets if its place binds tighter than it does."""
    if isinstance(term, str):
        return term if term in reals else syntax.real.format(term)
    if not isinstance(term, Operation):
        return repr(term)
    name, operands = term.name, term.operands
    if own := BINDING.get(name):
        left, right = (_term(each, syntax, reals, own + i) for i, each in enumerate(operands))
        return f"({left} {name} {right})" if own < binding else f"{left} {name} {right}"
    if name == "negative":
        return f"(-{_term(operands[0], syntax, reals, 3)})"
    if name == "floor_divide":
        name, operands = "floor", (Operation("/", operands),)
    arguments = ", ".join(_term(each, syntax, reals) for each in operands)
    return f"{syntax.functions.get(name, name)}({arguments})"


def _settings(runs: list[Run], sources: Mapping[int, Snapshot]) -> dict[str, dict[int, str]]:
    """Find each run's literal for the constants that differ, if nothing but `--set` does."""
    names = dict.fromkeys(name for run in runs for name in run.overrides)
    bases = {run.base_hash or run.source_hash for run in runs}
    variables = {frozenset(p for p in run.parameters.items() if p[0] not in names) for run in runs}
    if len(bases) > 1 or len(variables) > 1:
        return {}
    literals = {run.id: _given_values(run) | _literals(sources[run.id]) for run in runs}
    if not all(name in each for each in literals.values() for name in names):
        return {}
    settings = {name: {run.id: literals[run.id][name] for run in runs} for name in names}
    return {name: values for name, values in settings.items() if len(set(values.values())) > 1}


def _given_values(run: Run) -> dict[str, str]:
    """The values of `[tune]` entries, which may have no line in the source."""
    given = run.parameters | run.overrides
    return {
        n: json.dumps(text) if parse_number(text) is None else text for n, text in given.items()
    }


def _literals(source: Snapshot) -> dict[str, str]:
    return {t.name: t.constant.written for t in read_tunables(None, source) if t.constant}


def _syntax(source: Snapshot) -> Syntax:
    """Take the first language with a file in the source, since Python's may be mere scripts."""
    found = {language_of(Path(name)) for name in source.files}
    name = next((name for name, language in LANGUAGES.items() if language in found), "")
    return SYNTAXES.get(name, PLAIN)
