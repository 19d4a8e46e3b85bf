"""What `ahc plot` draws: which runs, which of their cases, and against which features."""

from collections.abc import Sequence
from dataclasses import replace

from harness.comparing import series
from harness.comparing.series import Series
from harness.core.errors import HarnessError
from harness.core.notices import tell
from harness.plots.notices import FeaturesLeftOut
from harness.scores.reader import RunReader
from harness.scores.where import check_names

MOST_RUNS = 8
MOST_FEATURES = 24
DEFAULT_FEATURES = 6


def choose_series(reader: RunReader, names: Sequence[str], by: Sequence[str] = ()) -> list[Series]:
    """The named runs, each with something to draw, and with the features in `by`."""
    runs = reader.as_met(series.find_runs(reader.store, names))
    if len(runs) > MOST_RUNS:
        raise HarnessError(f"a plot holds at most {MOST_RUNS} runs; `ahc report` takes more")
    reader.check_features("--where", reader.where.names, runs)
    reader.check_features("--by", by, runs)
    chosen = [replace(Series.read(reader, run), reader=reader) for run in runs]
    for one in chosen:
        if not one.cases:
            which = f"case with {reader.where}" if one.all_cases else "finished cases"
            raise HarnessError(f"run {one.run.id} has no {which} to plot")
        for case in one.cases:
            one.scale.check(case)
    return chosen


def choose_features(reader: RunReader, chosen: Sequence[Series], asked: Sequence[str]) -> list[str]:
    """Those asked for; or else the first few that vary and say more than the score itself."""
    if asked:
        reader.check_features("--feature", asked, [one.run for one in chosen])
        check_names("--feature", asked, series.feature_names(chosen))
        if len(asked) > MOST_FEATURES:
            raise HarnessError(f"--feature: a plot holds at most {MOST_FEATURES} features")
        return list(dict.fromkeys(asked))
    features = list(series.informative_features(chosen, reader.contests_features(chosen[0].run)))
    if rest := features[DEFAULT_FEATURES:]:
        tell(FeaturesLeftOut(rest))
    return features[:DEFAULT_FEATURES]
