"""What the search decodes is what the evaluator finds, on any valid input."""

from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gen
from tests.solver.support import FULL_COUNTER, actions, new_search, printed
from tools.ahc067.hostile import hostile_inputs


def annealed_members(solver, seed, count, **parameters):
    search = new_search(solver, gen.generate(seed), STEPS=100_000, **parameters)
    search.collect_rings()
    return search, search.members(count, until=10.0)


def decoded(chain):
    stages = slice(chain.last + 1)
    ends = (chain.stages, chain.hidden, chain.spur, chain.sound, chain.trip)
    return chain.entry[stages], chain.entered[stages], list(map(bytes, chain.cells[stages])), ends


@pytest.mark.parametrize("seed", range(3))
def test_decoding_only_what_moves_touch_equals_decoding_afresh(compiled, seed):
    search, members = annealed_members(compiled, seed, 3)
    assert len(members) == 3
    search.clock.slice = 20  # or later moves would mend a wrong decoding
    for member in members * 1500:
        search.anneal(member, 0.0)
        kept = decoded(search.held)
        compiled.decode_afresh(member.walk, search.held, search.trial, search.move, 0)
        assert decoded(search.held) == kept


def test_rings_of_every_style_give_the_expected_number_of_actions(compiled):
    styles, spurs, hatches = set(), set(), 0
    for seed in [*range(8), 50, 238, 346, 375]:
        search, members = annealed_members(compiled, seed, 6, AWAY_CHANCE=0.5)
        for site, walk in members:
            if site.may_leak:
                continue
            compiled.decode_afresh(walk, search.held, search.trial, search.move, 1)
            output = printed(compiled, search, site.plan(walk, search.held))
            assert site.trust == 1
            expected = site.actions(walk.best_trip)
            assert actions(gen.generate(seed), output) == pytest.approx(expected, rel=0.03)
            styles.add("lane" if site.lane else "guard" if site.gate else "throne")
            spurs.add(site.has_spur)
            hatches += len(site.hatches)
    assert styles == {"lane", "guard", "throne"}
    assert spurs == {0, 1}
    assert hatches


def test_a_counter_is_held_while_rings_are_still_sought(compiled):
    search = new_search(compiled, gen.generate(5), STEPS=30_000)
    search.collect_rings()
    assert actions(gen.generate(5), printed(compiled, search)) == search.actions > 1000


# In each, a ring around the throne would cut off a large part of the maze.
@pytest.mark.parametrize("seed", [50, 95, 375, 483])
def test_awkward_mazes_get_a_long_walk(compiled, seed):
    search = new_search(compiled, gen.generate(seed), STEPS=200_000)
    search.run()
    assert (
        actions(gen.generate(seed), printed(compiled, search)) == search.actions > 2 * FULL_COUNTER
    )


def test_walks_come_within_the_budget_though_doors_gain_more_than_their_fine(compiled):
    cheap = {"DOOR_PRICE": 0.2, "FIRST_FINE": 0.1, "LAST_FINE": 0.1}
    search = new_search(compiled, gen.generate(0), STEPS=500_000, FIRST_POPULATION=3, **cheap)
    search.run()
    assert actions(gen.generate(0), printed(compiled, search)) > 511 * 240


@pytest.mark.parametrize("name", hostile_inputs())
def test_hostile_mazes_get_a_legal_plan_that_beats_the_empty_one(compiled, name):
    text = hostile_inputs()[name]
    search = new_search(compiled, text, STEPS=30_000)
    search.run()
    assert actions(text, printed(compiled, search)) == search.actions > actions(text, "0 0")


def random_input(random):
    side, density = random.randint(2, 12), random.choice([0, 0.15, 0.3])
    cells = [".#"[random.random() < density] for _ in range(side * side)]
    cells[0] = cells[-1] = "."
    rows = ["".join(cells[i : i + side]) for i in range(0, side * side, side)]
    doors = random.choice([0, 1, 2, 3, 5, 10, 20, 50, 200])
    return "\n".join([f"{side} {doors} {random.randint(0, 10)}", *rows])


@settings(max_examples=120)
@given(text=st.randoms(use_true_random=True).map(random_input))
def test_inputs_of_other_sizes_get_a_legal_plan(compiled, text):
    search = new_search(compiled, text, STEPS=4000, RING_STEPS=250)
    search.run()
    exact = actions(text, printed(compiled, search))
    assert search.actions == (compiled.UNREACHABLE if exact is None else exact)
    assert (exact or 0) >= (actions(text, "0 0") or 0)


@pytest.mark.parametrize("has_spur", [0, 1])
def test_plain_python_and_built_kernels_take_the_same_steps(compiled, plain, has_spur):
    outputs = []
    for solver in compiled, plain:
        search = new_search(solver, gen.generate(2), STEPS=1, RING_STEPS=200)
        search.clock.slice, rings = 800, search.rings
        records = search.maze, rings.held, rings.trial, rings.tree, rings.album
        rings.held.cost, search.rules.heat, search.rules.cooling = float("inf"), 4.0, 1.0
        search.rules.has_spur = has_spur
        solver.anneal_ring(*records, search.rules, 20, 300)
        page = max(range(solver.ALBUM), key=rings.album.goals.__getitem__)
        site, walk = member = search.member(page)
        search.anneal(member, 0.5)
        outputs.append(printed(solver, search, site.plan(walk, search.held)))
    assert outputs[0] == outputs[1]


@pytest.mark.parametrize("form", ["compiled", "plain"])
def test_a_misspelt_field_is_an_error(built, request, form):
    solver = request.getfixturevalue(form)
    with pytest.raises(AttributeError, match="haet"):
        solver.new(solver.Rules).haet = 1.0


def test_a_rule_that_is_no_parameter_is_an_error(unbuilt):
    unbuilt.edit("    door_price: float\n", "    door_prise: float\n")
    with pytest.raises(KeyError, match="DOOR_PRISE"):
        new_search(unbuilt.load(), gen.generate(0))


@pytest.mark.parametrize("form", ["compiled", "plain"])
def test_a_process_with_less_of_the_cpu_stops_earlier(request, monkeypatch, form):
    solver, deadlines = request.getfixturevalue(form), []
    for share in 1, 1 / 3:
        clocks = SimpleNamespace(perf_counter=lambda: 0.6, process_time=lambda s=share: 0.6 * s)
        monkeypatch.setattr(solver, "time", clocks)
        deadlines.append(solver.Clock(solver.PARAMETERS | {"SECONDS": 2}, started=0.0).deadline())
    assert 2 - deadlines[1] == pytest.approx(3 * (2 - deadlines[0]))
    assert deadlines[0] < 2


def test_with_no_time_to_check_it_a_first_counter_replaces_the_empty_plan(compiled):
    search, members = annealed_members(compiled, 1, 6)
    search.plan, search.actions, search.clock.deadline = compiled.Plan({}, {}), 0, lambda: 0.0
    search.confirm_best(members)
    assert search.actions == compiled.RUNNING
    assert actions(gen.generate(1), printed(compiled, search)) > FULL_COUNTER
