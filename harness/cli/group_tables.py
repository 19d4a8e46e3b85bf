"""The tables of groups, of several runs, and of counters."""

from collections.abc import Sequence

from harness.comparing.comparison import Comparison
from harness.comparing.groups import Group
from harness.comparing.standings import GroupStanding, Standings
from harness.core.formats import number, table
from harness.scores.scales import Scale

BAR = 10  # characters on each side of zero


def group_table(groups: Sequence[Group], scale: Scale, heading: str) -> str:
    """For one feature, a row for each group. For two, the first runs down and the second across."""
    if not groups:
        return "No case is selected."
    text = (_rows if len(groups[0].bins) == 1 else _grid)(groups, scale, heading)
    return f"{text}\n{groups[0].obstacle}" if groups[0].obstacle else text


def counter_table(comparison: Comparison) -> str:
    """Each counter's mean in A and in B, and the change."""
    rows = [("Mean of", f"Run {comparison.a.id}", f"Run {comparison.b.id}", "Change")]
    for name, each in comparison.counters.items():
        a, b = ("-" if mean is None else number(mean) for mean in (each.a, each.b))
        rows.append((name, a, b, "" if each.change is None else f"{each.change:+.1%}"))
    return table(rows, "<>>>") if comparison.counters else ""


def standings_table(standings: Standings) -> str:
    """A row for each run, and a column for all the inputs and for each group."""
    scale, columns = standings.shared.scale, [standings.overall, *standings.groups]

    def cell(run_id: int, group: GroupStanding) -> str:
        mean = group.means[run_id]
        mark = "*" if run_id == group.winner else "=" if run_id in group.tied else "."
        return ("-" if mean is None else scale.show(mean)) + (
            "" if group.winner is None else f" {mark}"
        )

    rows = [
        ["Run", *(group.label for group in columns), ""],
        ["Cases", *(f"{group.count:,}" for group in columns), ""],
    ]
    for run in standings.shared.runs:
        remarks = [*(f"[{tag}]" for tag in run.tags), *run.shown_values, run.comment]
        rows.append([str(run.id), *(cell(run.id, group) for group in columns), " ".join(remarks)])
    legend = f"Means on the {scale.name} scale; * the best, = cannot be told from it, . worse."
    return f"{table(rows, '<' + '>' * len(columns) + '<')}\n{legend}"


def _mean(group: Group, scale: Scale) -> str:
    return scale.show(group.estimate.mean, signed=bool(group.result)) if group.estimate else "-"


def _rows(groups: Sequence[Group], scale: Scale, heading: str) -> str:
    (name,) = groups[0].bins
    paired = bool(groups[0].result)
    reach = max((abs(group.estimate.mean) for group in groups if group.estimate), default=0) or 1
    rows = [[name, "Cases", heading, "95% interval", *(["Result", ""] if paired else [])]]
    for group in groups:
        ends = (group.estimate and group.estimate.interval) or ()
        interval = " to ".join(scale.show(end, signed=paired) for end in ends)
        rows.append([group.bins[name].label, f"{group.count:,}", _mean(group, scale), interval])
        if group.result and group.estimate:
            gain = round(BAR * (scale.sign * group.estimate.mean / reach))
            rows[-1] += [
                "" if group.obstacle else group.result,
                f"{'-' * -gain:.>{BAR}}|{'+' * gain:.<{BAR}}",
            ]
    return table(rows, "<>>><<")


def _grid(groups: Sequence[Group], scale: Scale, heading: str) -> str:
    down, across = names = list(groups[0].bins)
    lines, columns = (sorted({g.bins[n] for g in groups}, key=lambda b: b.place) for n in names)
    cells = {}
    for group in groups:
        estimate = group.estimate
        margin = (
            f" ± {scale.show(estimate.high - estimate.mean)}"
            if estimate and estimate.interval
            else ""
        )
        clear = f" {group.result}" if group.result in ("better", "worse") else ""
        text = f"{_mean(group, scale)}{margin} ({group.count:,}){clear}"
        cells[group.bins[down], group.bins[across]] = text
    rows = [[f"{down} \\ {across}", *(column.label for column in columns)]]
    rows += [[line.label, *(cells.get((line, column), "") for column in columns)] for line in lines]
    return f"{heading}, ± its 95% interval (cases):\n{table(rows, '<' * len(rows[0]))}"
