"""The seeds and the rules of a planned match."""

import time
from collections.abc import Iterator
from itertools import chain, islice

from harness.comparing.champion import Terms
from harness.comparing.judgement import FEWEST_PAIRS
from harness.comparing.match import Match, agreement
from harness.core.notices import tell
from harness.core.records import MatchRecord, Rules, Run
from harness.core.seeds import parse_seeds
from harness.play import notices
from harness.play.plan import Plan
from harness.play.seed_plan import known_failures, new_seeds
from harness.scores.reader import RunReader
from harness.scores.scales import Scale


def new_match(
    reader: RunReader, plan: Plan, seeds: list[int], scale: Scale, earlier: MatchRecord | None
) -> Match:
    """Set up the match on `seeds`. `earlier` is its record, if it was cut short before."""
    assert plan.baseline
    store, contest, usual = reader.store, plan.contest, frozenset(parse_seeds(plan.contest.seeds))
    checks, more = earlier.rules.checks if earlier else frozenset[int](), list[int]()
    rest: Iterator[int] = iter(())
    seeds = [seed for seed in seeds if seed not in checks]
    if plan.is_usual and set(seeds) == usual:
        table = reader.table(plan.baseline)
        failed = [key[0] for key, s in zip(table.keys, table.scores, strict=True) if s is None]
        checks = checks if earlier else frozenset(known_failures(store, contest, usual, failed))
        rest = new_seeds(store, contest, checks)
        more = list(islice(rest, max(len(usual), FEWEST_PAIRS)))
        if len(more) < len(usual):
            tell(notices.FewNewSeeds(len(more)))
    new, challengers = len(more) + len(set(seeds) - usual), len(plan.overrides)
    level = agreement(len(usual.intersection(seeds)), new) if usual.intersection(seeds) else 0
    rules = Rules(contest.failure_voids, challengers, checks, usual, level)
    deadline = time.monotonic() + (plan.timeout or 0)
    return Match(
        seeds,
        chain(more, rest),
        scale,
        earlier.rules if earlier else rules,
        for_title=plan.for_title and not plan.unranked,
        has_time=(lambda: time.monotonic() < deadline) if plan.timeout else None,
    )


def earlier_match(reader: RunReader, plan: Plan) -> MatchRecord | None:
    """Find the match that a resumed run was in, if it was alone against this baseline."""
    if not (plan.resumes and plan.stored and plan.baseline):
        return None
    wanted = plan.baseline.id, plan.stored.id, 1
    matches = reversed(reader.matches())
    return next((m for m in matches if (m.a.id, m.b.key, m.rules.comparisons) == wanted), None)


def terms_of(reader: RunReader, plan: Plan, champion: Run) -> Terms:
    """With seeds of the user's choice, a winner needs the usual ones that the champion has."""
    seeds = set(parse_seeds(plan.contest.seeds))
    if not plan.is_usual:
        played = {seed for seed, _ in reader.table(champion).keys}
        seeds = seeds & played or played
    return Terms(seeds, plan.own_limit, plan.keep)
