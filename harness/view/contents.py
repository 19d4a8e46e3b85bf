"""What goes into a report, and what is left out to keep it small."""

import json
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import permutations

from harness.comparing.listing import outside_the_scale
from harness.comparing.series import Series, find_runs
from harness.contest.loading import viewer_of
from harness.contest.viewer import Viewer
from harness.core.errors import HarnessError
from harness.core.notices import Notice
from harness.core.records import Run
from harness.scores.reader import RunReader
from harness.store import Store
from harness.view import figures
from harness.view.details import curves, picture, replay, stderr_tail
from harness.view.figures import Json
from harness.view.visualiser import VisualiserRunner, lack_of_files

BUDGET_BYTES = 9_000_000  # For the data; the page's own code is about 90 kB.
DEFAULT_RUNS = 20
MOST_PAIRS = 100_000  # of cases, in all comparisons
STDERR_BYTES = 1500
PICTURE_SECONDS = 10  # after which no more pictures are made
FIRST_PICTURES, FIRST_OF_OTHER_RUNS = 10, 3
MOST_MISSES = 5  # accepted cases in a row with no picture
CURVE_POINTS, CURVE_SECONDS = 80, 5
MOST_WITHOUT_CURVES = 20  # accepted cases, after which a run's solver is taken to print none

Place = tuple[Run, Json]  # a case's run and row


@dataclass
class Contents:
    """A report's data, with counts for the command to tell."""

    data: Json
    viewer: Viewer | None
    runs: list[int] = field(default_factory=list)  # Those whose cases are in the report.
    replays: int = 0
    left_out: int = 0  # Cases whose picture, replay or stderr did not fit.
    pictures: int = 0
    warnings: list[Notice] = field(default_factory=list)
    curves_left_out: int = 0  # cases


def to_script(value: object) -> str:
    """JSON that is safe inside a script element, whatever its strings hold, with notices worded."""
    text = json.dumps(value, separators=(",", ":"), allow_nan=False, default=Notice.__str__)
    return text.replace("<", "\\u003c")


def gather(
    store: Store,
    names: Sequence[str],
    *,
    budget: int = BUDGET_BYTES,
    reader: RunReader | None = None,
) -> Contents:
    """The named runs or, with no names, every run of the last run's contest.

    Without names, only the newest runs bring their cases. Curves, pictures, replays and stderr
    fill what is left of the budget: the last run first, and in each run the worst seeds first.
    `reader` may have other options than the config's.
    """
    reader, last = reader or RunReader(store), store.find()
    runs = find_runs(store, names) or [run for run in store.runs() if run.kind == last.kind]
    listing = figures.listing(reader, runs)
    finished = [run for run in runs if run.id in listing["figures"]]
    if (empty := [run for run in runs if run not in finished]) and (names or not finished):
        which = f"case with {reader.where}" if reader.where else "finished cases"
        raise HarnessError(f"run {empty[-1].id} has no {which} to report")
    met = figures.opponents(reader.matches())
    held = _that_fit(reader, finished, met, None if names else budget // 2)
    series = [Series.read(reader, run) for run in finished if run.id in held]
    viewer, setting = viewer_of(runs[0]), figures.setting(reader, series)
    comparisons, replays = _comparisons(reader, series, met, setting["features"], budget // 4)
    data = {
        "contest": runs[0].contest,
        "objective": runs[0].objective,
        "where": str(reader.where),
        "palette": viewer and viewer.palette,
        **setting,
        "listing": listing,
        "comparisons": comparisons,
        "runs": [
            run.to_json() | {"against": met.get(run.id)} | held.get(run.id, {"cases": None})
            for run in runs
        ],
        "playedAgain": [run.to_json() | figures.of_run(reader, run) for run in replays],
    }
    if names and len(series) > 2:
        data["standings"] = _standings(reader, series)
    contents = Contents(data, viewer, [one.run.id for one in series])
    refused = (outside_the_scale(one.run, one.scale, one.cases) for one in series)
    contents.warnings += filter(None, refused)
    entries = zip([*runs, *replays], [*data["runs"], *data["playedAgain"]], strict=True)
    sides = [(run, entry) for run, entry in entries if entry["cases"] is not None][::-1]
    opening: list[int] = next((each["keys"][::-1] for each in comparisons.values()), [])
    sides.sort(key=lambda side: (side[0].key not in opening[:1], side[0].key not in opening))
    places: list[list[Place]] = []  # by run: the two that the page opens on, and then the others
    for run, entry in sides:
        if store.run_folder(run.key).is_dir():
            places.append([(run, row) for row in entry["cases"]])
        else:
            entry["note"] = f"No {'replay' if viewer else 'picture'}: {lack_of_files(run)}"
    room = budget - len(to_script(data))
    if places:
        room -= _add_curves(contents, reader.store, _picture_order(places), room // 3)
    if viewer:
        _add_texts(contents, reader, [place for run in places for place in run], room)
    elif places:
        _add_pictures(contents, reader, _picture_order(places), room)
    return contents


def _that_fit(
    reader: RunReader, runs: list[Run], met: dict[int, int], budget: int | None
) -> dict[int, Json]:
    """The figures of all the runs; with a budget, of the newest and those that they met, as fit."""
    held: dict[int, Json] = {}
    by_id, newest = {run.id: run for run in runs}, runs if budget is None else runs[-DEFAULT_RUNS:]
    wanted = dict.fromkeys(each for run in reversed(newest) for each in (run.id, met.get(run.id)))
    needed = runs[-1].id, met.get(runs[-1].id)
    for run in (by_id[each] for each in wanted if each in by_id):
        found = figures.of_run(reader, run)
        is_over = budget is not None and (budget := budget - len(to_script(found))) < 0
        if is_over and run.id not in needed:
            break
        held[run.id] = found
    return held


def _comparisons(
    reader: RunReader, series: Sequence[Series], met: dict[int, int], features: list[str], room: int
) -> tuple[Json, list[Run]]:
    """Compare as many pairs as fit, by "A B", and list the replays that their `keys` name.

    First comes the pair that the page opens on, then each run's match, the pairs with the last
    run, and neighbours.
    """
    runs, last, pairs = [one.run for one in series], len(series) - 1, 0
    found, replays = dict[str, Json](), dict[int, Run]()

    def urgency(places: tuple[int, ...]) -> tuple[object, ...]:
        early, late = sorted(places)
        is_match = met.get(runs[late].id) == runs[early].id
        is_opening = late == last and (is_match or early == last - 1)
        return not is_opening, not is_match, late != last, late - early, -late

    for place, (a, b) in enumerate(sorted(permutations(range(len(runs)), 2), key=urgency)):
        name, sides = f"{runs[a].id} {runs[b].id}", reader.as_met([runs[a], runs[b]])
        if place < 2 or (room >= 0 and pairs <= MOST_PAIRS):
            compared = figures.comparison(reader, sides[0], sides[1], features)
            new = {run.key: run for run in sides if run.replay and run.key not in replays}
            room -= len(to_script([compared, *(figures.of_run(reader, r) for r in new.values())]))
            pairs += len(series[b].all_cases)
            if place < 2 or (room >= 0 and pairs <= MOST_PAIRS):
                found[name], replays = (
                    compared | {"keys": [run.key for run in sides]},
                    replays | new,
                )
        if name not in found and any(run.replay for run in sides):
            found[name] = {"keys": [runs[b].id]}  # A's stored cases are not those that B met
    return found, list(replays.values())[::-1]


def _standings(reader: RunReader, series: Sequence[Series]) -> list[Json]:
    """Make the table of the runs for as many features as fit, the default one first."""
    runs, cases = [one.run for one in series], sum(len(one.all_cases) for one in series)
    usual = figures.standings(reader, runs)
    others = [name for name in usual.get("features", []) if name != usual["by"]]
    most = MOST_PAIRS // cases
    return [usual, *(figures.standings(reader, runs, name) for name in others[:most])]


def _add_curves(contents: Contents, store: Store, places: list[Place], room: int) -> int:
    """Add the cases' curves while there is room and time, and return their size."""
    deadline, used = time.monotonic() + CURVE_SECONDS, 0
    traced, untraced = set[int](), Counter[int]()
    for run, row in places:
        if run.key not in traced and untraced[run.key] >= MOST_WITHOUT_CURVES:
            continue
        is_full = used > room or time.monotonic() > deadline
        if is_full and run.key in traced:
            contents.curves_left_out += 1
        elif not (found := curves(store, run, int(row["seed"]), CURVE_POINTS)):
            untraced[run.key] += row["verdict"] == "AC"
        else:
            traced.add(run.key)
            used += len(to_script(found))
            row |= found if used <= room else {}
            contents.curves_left_out += used > room
    if not contents.curves_left_out:
        return used
    contents.data["traced"] = sorted(traced)
    return min(used, room) + len(to_script({"traced": sorted(traced)}))


def _add_texts(contents: Contents, reader: RunReader, places: list[Place], room: int) -> None:
    """Each case's stderr and, if the contest has a viewer, its replay."""
    for run, row in places:
        if room >= 0:
            details = stderr_tail(reader.store, run, int(row["seed"]), STDERR_BYTES)
            if contents.viewer:
                details |= replay(reader.store, contents.viewer, run, int(row["seed"]))
            room -= len(to_script(details))
        if room < 0:
            contents.left_out += 1
        else:
            row |= details
            contents.replays += "replay" in details


def _add_pictures(contents: Contents, reader: RunReader, places: list[Place], room: int) -> None:
    """Each case's stderr and picture, while there is room and time, and the visualiser works."""
    deadline, misses, done = time.monotonic() + PICTURE_SECONDS, list[Notice](), 0
    with closing(VisualiserRunner(PICTURE_SECONDS)) as visualiser_runner:
        for run, row in places:
            details = picture(reader, visualiser_runner, run, int(row["seed"]))
            details |= stderr_tail(reader.store, run, int(row["seed"]), STDERR_BYTES)
            if len(to_script(details)) > room:
                break
            row |= details
            room, done = room - len(to_script(details)), done + 1
            contents.pictures += "picture" in details
            if "picture" in details:
                misses.clear()
            elif row["verdict"] == "AC":
                misses.append(details["note"])
            if len(misses) >= MOST_MISSES or time.monotonic() > deadline:
                break
    _add_texts(contents, reader, places[done:], room)
    if contents.pictures or not misses:
        contents.left_out = len(places) - done
    else:
        contents.data["note"] = misses[-1]
        if (contest := reader.contest(places[0][0])) and contest.visualiser():
            contents.warnings.append(misses[-1])


def _picture_order(runs: list[list[Place]]) -> list[Place]:
    """The last run's worst, each with its base's case; the other runs' worst; then the rest."""
    before = {row["seed"]: (run, row) for one in runs[1:2] for run, row in one}
    order: list[Place] = []
    for place in runs[0][:FIRST_PICTURES]:
        order += filter(None, [place, before.get(place[1]["seed"])])
    order += [place for run in runs[1:] for place in run[:FIRST_OF_OTHER_RUNS]]
    order += [place for run in runs for place in run]
    return list({(run.key, row["seed"]): (run, row) for run, row in order}.values())
