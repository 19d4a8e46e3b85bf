"""`ahc choose`, on stored runs with planted borders."""

import random
from dataclasses import replace
from statistics import fmean

import pytest

from harness.choose.notices import FeatureFromData, FeatureLacks, NoFeatureVaries, TooFewSeeds
from harness.comparing.notices import ChosenByOutcome, FailedCases
from harness.core.snapshot import Snapshot

SEEDS = range(120)
SOURCE = 'MODE = "{}"  # tune\n'


def size(seed):
    return 10 + seed % 7 * 10


def queries(seed):
    return size(seed) * (2 + seed % 11)


def first_line(seed):
    return f"{size(seed)} {queries(seed)}\n"


def noisy(level, name):
    rng = random.Random(name)
    return [level(seed) + rng.randint(-5, 5) for seed in SEEDS]


def is_sparse(seed):
    return queries(seed) / size(seed) < 6


def crossing_runs(here, data=None, **fields):
    """Run 2 scores 50 more than run 1 where the ratio is below 6, and 50 less elsewhere."""
    runs = noisy(lambda _: 1000, "a"), noisy(lambda s: 1050 if is_sparse(s) else 950, "b")
    for scores in runs:
        here.add_run(scores, inputs=first_line, data=data, **fields)
    return runs


def choose(here, *words):
    return here.json("choose", *(words or (1, 2)), "--no-plot")


@pytest.mark.parametrize(("objective", "sparse", "dense"), [("max", 2, 1), ("min", 1, 2)])
def test_a_planted_border_is_found_with_its_gain(here, objective, sparse, dense):
    here.contest(features="N Q ratio=Q/N", objective=objective, scoring="absolute")
    runs = crossing_runs(here, objective=objective)
    found = choose(here)
    assert found["rule"] == f"run {sparse} if ratio < 6, else run {dense}"
    assert found["choices"] == {str(s): sparse if is_sparse(s) else dense for s in SEEDS}
    gain = abs(fmean(runs[found["choices"][str(s)] - 1][s] - runs[dense - 1][s] for s in SEEDS))
    assert (found["verdict"], found["best_single"]) == ("better", dense)
    assert [found["gain"], found["bound"]] == pytest.approx([gain, gain])
    assert 0 < found["interval"][0] < gain < found["interval"][1]
    assert choose(here, 2, 1) == found


def test_the_text_has_the_regions_the_code_for_the_set_values_and_a_picture(here):
    here.contest(features="N Q ratio=Q/N")
    plain = here.add_run(noisy(lambda _: 1000, "a"), SOURCE.format("wide"), first_line)
    scores = noisy(lambda s: 1050 if is_sparse(s) else 950, "b")
    edited = here.add_run(scores, SOURCE.format("deep") + "edited = 1\n", first_line)
    with here.store() as store:
        source = Snapshot({"main.py": SOURCE.format("deep").encode()})
        changed = replace(plain, overrides={"MODE": "deep"})
        store.add_run(changed, source, store.cases(edited.id), store.source(plain))
    text = here.ahc("choose", 1, 3).stdout
    assert 'ratio = Q / N\nMODE = "deep" if ratio < 6 else "wide"\n' in text
    assert ["ratio<6", str(sum(map(is_sparse, SEEDS)))] in [r.split()[:2] for r in text.split("\n")]
    assert "noise inflates" in text
    assert (here.folder / "results/choose.png").read_bytes().startswith(b"\x89PNG")
    assert choose(here, 1, 2)["code"].endswith("run = 2 if ratio < 6 else 1")


def test_a_run_that_is_better_everywhere_is_recommended_alone(here):
    here.contest(features="N Q")
    here.add_run(noisy(lambda _: 1000, "a"), inputs=first_line)
    here.add_run(noisy(lambda seed: 1000 + size(seed), "b"), inputs=first_line)
    found = here.json("choose", 1, 2, "--out", "a.svg")
    assert (found["verdict"], found["rule"], found["code"]) == ("unclear", "run 2", None)
    assert set(found["choices"].values()) == {2}
    assert "<svg" in (here.folder / found["path"]).read_text()


def test_outcomes_and_the_seed_are_no_features_nor_is_what_is_made_of_them(here, told):
    here.contest(features="N Q late=seed/2 luck=steps+N")
    scores = [noisy(lambda s, side=side: 1000 + side * (s - 60), side) for side in (1, -1)]
    for each in scores:
        here.add_run(each, inputs=first_line, data=lambda s, e=each: {"steps": e[s], "seed": s})
    found = choose(here)
    assert (found["verdict"], found["features"]) == ("unclear", ["N", "Q"])
    found = choose(here, 1, 2, "--where", "steps>1000")
    assert (found["verdict"], found["gain"]) == ("unclear", None)
    assert ChosenByOutcome("steps") in told and "steps" in found["warnings"][-1]


def test_a_text_that_every_run_printed_alike_is_a_feature_with_a_caution(here):
    here.contest()
    crossing_runs(here, data=lambda s: {"kind": "sparse" if is_sparse(s) else "ab"[s % 2]})
    found = here.json("choose", 1, 2)
    assert found["rule"] == "run 2 if kind = sparse, else run 1"
    assert found["warnings"][0] == str(FeatureFromData("kind"))


def test_two_features_make_a_corner_and_where_keeps_to_one_side(here):
    here.contest(features="N Q ratio=Q/N")
    here.add_run([1000] * 120, inputs=first_line)
    corner = {seed for seed in SEEDS if is_sparse(seed) and size(seed) < 50}
    here.add_run([1050 if seed in corner else 900 for seed in SEEDS], inputs=first_line)
    found = here.json("choose", 1, 2, "--features", "N Q r=Q/N", "--where", "N>0")
    assert {int(seed) for seed, run in found["choices"].items() if run == 2} == corner
    found = choose(here, 1, 2, "--where", "N>=50")
    assert (found["rule"], len(found["choices"])) == ("run 1", sum(size(s) >= 50 for s in SEEDS))


def test_a_seed_with_no_value_takes_the_else_branch(here, told):
    here.contest(features="N Q r=Q/N+0/(Q-120)")
    here.add_run([1000] * 120, inputs=first_line)
    here.add_run([1050 if is_sparse(seed) else 950 for seed in SEEDS], inputs=first_line)
    found, lacking = choose(here), [seed for seed in SEEDS if queries(seed) == 120]
    assert found["rule"] == "run 2 if r < 6, else run 1"
    assert {found["choices"][str(seed)] for seed in lacking} == {1}
    assert FeatureLacks("r", len(lacking)) in told


@pytest.mark.parametrize("scoring", ["absolute", "relative", "rank", "log"])
def test_a_failure_is_never_the_lowest_cost(here, scoring):
    here.contest(features="N Q", objective="min", scoring=scoring, failure_voids=False)
    here.add_run([1000] * 120, inputs=first_line, objective="min")
    here.add_run([900 if size(s) < 40 else None for s in SEEDS], inputs=first_line, objective="min")
    assert choose(here)["rule"] == "run 2 if N < 40, else run 1"


def test_where_a_failure_voids_the_submission_no_failing_run_is_chosen(here, told):
    here.contest(features="N Q ratio=Q/N", failure_voids=True)
    crossing_runs(here)
    here.add_run([None] + [5000] * 119, inputs=first_line)
    found = choose(here, 1, 2, 3)
    assert found["rule"] == "run 2 if ratio < 6, else run 1"
    assert [(w.run.id, w.seeds, w.failure_voids) for w in told.of(FailedCases)] == [(3, [0], True)]
    assert choose(here, 1, 3)["rule"] == "run 1"
    assert choose(here, 1, 2, 3, "--where", "N>10")["rule"] == "run 3"


def test_what_is_missing_is_named(here, told):
    here.contest()
    crossing_runs(here)
    here.ahc("choose", 1, 2)
    assert told.of(NoFeatureVaries)
    few = "--features", "N Q", "--where", "seed<19", "--no-plot"
    here.ahc("choose", 1, 2, *few)
    assert TooFewSeeds(19, 20) in told
    assert "takes two or more" in here.error("choose", 2, "last")
    assert "there is no 'M'" in here.error("choose", 1, 2, "--features", "N r=N/M")


def test_a_rule_on_the_generators_feature_comes_with_one_that_does_without(here):
    generator = {"generate": "gen {seed}", "generator_features": "E", "input": None}
    here.contest(features="N Q half=E/2 ratio=Q/N", **generator)
    hidden = [int(is_sparse(seed) or seed % 20 == 0) for seed in SEEDS]
    for scores in [1000] * 120, [950 + 100 * each for each in hidden]:
        here.add_run(scores, inputs=first_line, data=lambda seed: {"E": hidden[seed]})
    found = choose(here)
    assert found["rule"] == "run 1 if half < 0.5, else run 2"
    caution, other = found["warnings"]
    assert caution.startswith("E comes from the contest's tools")
    assert other.startswith("With only N, Q, ratio: run 2 if ratio < 6, else run 1 (+")
