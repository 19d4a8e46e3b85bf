"""The tables of `--by`."""

from collections.abc import Sequence

from harness.analysis.groups import Group
from harness.analysis.scales import Scale
from harness.core.terminal import table

BAR = 10  # characters on each side of zero


def group_table(groups: Sequence[Group], scale: Scale, heading: str) -> str:
    """For one feature, a row for each group. For two, the first runs down and the second across."""
    if not groups:
        return "No case is selected."
    return (
        _rows(groups, scale, heading) if len(groups[0].bins) == 1 else _grid(groups, scale, heading)
    )


def _mean(group: Group, scale: Scale) -> str:
    return scale.show(group.estimate.mean, signed=bool(group.verdict)) if group.estimate else "-"


def _rows(groups: Sequence[Group], scale: Scale, heading: str) -> str:
    (name,) = groups[0].bins
    paired = bool(groups[0].verdict)
    reach = max((abs(group.estimate.mean) for group in groups if group.estimate), default=0) or 1
    rows = [[name, "Cases", heading, "95% interval", *(["Verdict", ""] if paired else [])]]
    for group in groups:
        ends = (group.estimate and group.estimate.interval) or ()
        interval = " to ".join(scale.show(end, signed=paired) for end in ends)
        rows.append([group.bins[name].label, f"{group.count:,}", _mean(group, scale), interval])
        if group.verdict and group.estimate:
            gain = round(BAR * (scale.sign * group.estimate.mean / reach))
            rows[-1] += [group.verdict, f"{'-' * -gain:.>{BAR}}|{'+' * gain:.<{BAR}}"]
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
        clear = f" {group.verdict}" if group.verdict in ("better", "worse") else ""
        text = f"{_mean(group, scale)}{margin} ({group.count:,}){clear}"
        cells[group.bins[down], group.bins[across]] = text
    rows = [[f"{down} \\ {across}", *(column.label for column in columns)]]
    rows += [[line.label, *(cells.get((line, column), "") for column in columns)] for line in lines]
    return f"{heading}, ± its 95% interval (cases):\n{table(rows, '<' * len(rows[0]))}"
