"""A run's summary, for a terminal."""

from harness.comparing.counters import TIME
from harness.comparing.summary import Summary
from harness.core.formats import number

COUNTERS = "[DATA] means"  # the label of their row


def summary_rows(summary: Summary) -> list[tuple[str, str]]:
    """The summary for a terminal, as labels and values."""
    if (longest := summary.longest) is None:
        return [("Accepted", "0 of 0")]
    others = [f"{amount} {name}" for name, amount in summary.verdicts.items() if name != "AC"]
    worst = [
        f"{case.seed} ({_shown(summary, value) if case.accepted else case.verdict})"
        for case, value in ((case, summary.scale.value(case)) for case in summary.worst)
        if not summary.scale.has_entrants or value != 100  # nothing is ahead of it
    ]
    means = summary.counters.means()
    counters = (f"{name} {number(mean)}" for name, mean in means.items() if name != TIME)
    mean_time = f", mean {means[TIME]:.3f} s" if means else ""
    plain = summary.scale.name == "absolute"
    scaled = f": mean {_shown(summary, summary.scaled_mean)}"
    rows = [
        ("Accepted", ", ".join([f"{summary.accepted} of {summary.cases}", *sorted(others)])),
        ("Total", number(summary.total)),
        ("Mean", number(summary.mean)),
        ("Scale", summary.scale.name + ("" if plain else scaled)),
        ("Worst seeds", ", ".join(worst)),
        ("Longest time", f"{longest.seconds:.3f} s (seed {longest.seed}){mean_time}"),
        ("Peak memory", f"{summary.peak_memory_mib:.0f} MiB"),
        (COUNTERS, ", ".join(counters)),
    ]
    rows = [row for row in rows if row[1]]
    if standing := summary.contest.standing(summary.cases, summary.accepted, summary.total):
        why = "this mean over the judge's cases"
        if summary.accepted < summary.cases:
            why = "one failed case voids the submission"
        rows.append(("Judge would award", f"{number(standing.judge_total)} ({why})"))
        rows.append(("Estimated rank", f"{standing.estimated_rank} of {standing.entrants}"))
    elif summary.contest.failure_voids and summary.accepted < summary.cases:
        rows.append(("Judge would award", "0 (one failed case voids the submission)"))
    return rows + [(f"Seed {c.seed}", f"{c.verdict}: {c.message}") for c in summary.failures]


def mean_in_words(summary: Summary) -> str:
    """The mean on the scale, which is named unless it is the plain one."""
    if summary.scale.name == "absolute":
        return f"mean {number(summary.mean)}"
    return f"{summary.scale.name} mean {_shown(summary, summary.scaled_mean)}"


def _shown(summary: Summary, value: float | None) -> str:
    return "-" if value is None else summary.scale.show(value)
