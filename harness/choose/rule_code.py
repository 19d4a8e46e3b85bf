"""A rule as code in the solver's language."""

import json
from collections.abc import Mapping, Sequence

from harness.choose.rules import Branch, Rule, regions, tested_names
from harness.core.records import Run
from harness.core.score_lines import parse_number
from harness.core.snapshot import Snapshot
from harness.store import Store
from harness.tunables.code import Syntax, syntax_of
from harness.tunables.files import read_tunables


def rule_code(rule: Rule, runs: Sequence[Run], entries: tuple[str, ...], store: Store) -> str:
    """Write the rule for the solver of these runs, after the expressions that it needs."""
    used = {run_id for _, run_id in regions(rule)}
    sources = {run.id: store.source(run) for run in runs if run.id in used}
    settings = _settings([run for run in runs if run.id in used], sources)
    return write_code(rule, entries, settings, syntax_of(sources[max(used)]))


def write_code(
    rule: Rule, entries: tuple[str, ...], settings: Mapping[str, Mapping[int, str]], syntax: Syntax
) -> str:
    """Assign each constant of `settings` its run's literal; with none, assign the run's number."""
    derived = syntax.definitions(entries, tested_names(rule))
    lines = list(derived.values())
    numbers = {"run": {run_id: str(run_id) for _, run_id in regions(rule)}}
    for name, literals in (settings or numbers).items():
        value = _conditional(rule, literals, syntax, list(derived))
        lines.append(syntax.assignment.format(name, value))
    return "\n".join(syntax.after_input(lines, len(settings)))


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
