"""Robustness, consensus and sensitivity."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from benchmarks.panels import ANSWERS, as_panel, simulate
from elicitation.ahp import Weighing, centroid_weights, kendall_w, lambda_max
from elicitation.ahp.consensus import AGREEMENT_P, against_chance
from elicitation.ahp.disputes import camps, disputes
from elicitation.ahp.robustness import draw, rank_chances, without_each
from elicitation.ahp.sensitivity import score_lines, tipping_point

TRUTH = np.log([8, 4, 3, 2, 1])


def panel_of(experts, seed=0, **noise):
    return simulate(TRUTH, experts, np.random.default_rng(seed), **noise)


def at_random(rng, experts, n):
    steps = np.triu(rng.integers(-3, 4, (experts, n, n)), 1)
    return ANSWERS[3 + steps - steps.swapaxes(1, 2)]


def agrees(panel):
    return all(test.p <= AGREEMENT_P for test in against_chance(Weighing.of(panel))[1].values())


@pytest.mark.parametrize("aggregation", ["weights", "judgements"])
def test_the_jackknife_is_the_panel_without_each_expert(aggregation):
    matrices = panel_of(4)

    def weights(members):
        whole = Weighing.of(as_panel(matrices[members]), aggregation=aggregation).of_panel()
        return centroid_weights(whole.leaves)

    found = without_each(Weighing.of(as_panel(matrices), aggregation=aggregation))
    assert found == approx(np.array([weights(np.arange(4) != k) for k in range(4)]))


def test_for_many_experts_the_intervals_and_chances_are_students():
    matrices = simulate(np.log([8, 4, 3, 3, 1]), 400, np.random.default_rng(0))[..., [1, 1, 1]]
    own = lambda_max(matrices)[..., 1]
    found, _ = draw(Weighing.of(as_panel(matrices)))
    low, high = stats.t.interval(0.9, 399, own.mean(axis=0), stats.sem(own))
    assert np.ptp(found.intervals(), axis=1) == approx(high - low, rel=0.1)  # for 1,000 draws
    assert found.intervals().mean(axis=1) == approx(own.mean(axis=0), rel=0.002)
    paired = stats.ttest_rel(own[:, 2], own[:, 3], alternative="less")
    assert found.above()[2, 3] == approx(paired.pvalue, abs=0.03)


@given(st.integers(0, 999), st.integers(2, 8), st.sampled_from([0.1, 0.75]))
def test_intervals_chances_and_leads_never_contradict(seed, experts, taste):
    found, _ = draw(Weighing.of(as_panel(panel_of(experts, seed, taste=taste))))
    (low, high), above, first = found.intervals().T, found.above(), rank_chances(found.drawn)[:, 0]
    assert ((low <= found.weights) & (found.weights <= high)).all()
    assert above + above.T == approx(1)
    assert (above[low[:, None] > high] >= 0.9).all()
    assert (first[:, None] <= above + np.eye(5) + 1e-9).all()
    assert (above[found.weights[:, None] > found.weights + 0.005] >= 0.5).all()


def test_a_lone_expert_has_no_interval():
    assert np.isnan(draw(Weighing.of(as_panel(panel_of(1))))[0].intervals()).all()


@pytest.mark.parametrize("experts", [3, 10])
def test_intervals_cover_the_population_about_nine_times_in_ten(experts):
    population = centroid_weights(lambda_max(panel_of(20_000)).mean(axis=0))
    panels = (Weighing.of(as_panel(panel_of(experts, seed))) for seed in range(1, 301))
    low, high = np.array([draw(panel)[0].intervals().T for panel in panels]).swapaxes(0, 1)
    assert np.mean((low <= population) & (population <= high)) == approx(0.9, abs=0.04)


def test_the_order_of_experts_does_not_matter():
    matrices = panel_of(5)
    one, other = (draw(Weighing.of(as_panel(m)))[0] for m in (matrices, matrices[::-1]))
    assert one.intervals() == approx(other.intervals())


@pytest.mark.parametrize("experts", [1, 3, 8])
@pytest.mark.parametrize("aggregation", ["weights", "judgements"])
def test_chances_sum_to_one_both_ways_and_repeat_with_the_seed(experts, aggregation):
    weighing = Weighing.of(as_panel(panel_of(experts)), aggregation=aggregation)
    draws = draw(weighing, seed=3)[0].drawn
    chances = rank_chances(draws)
    assert chances.sum(axis=0) == approx(1)
    assert chances.sum(axis=1) == approx(1)
    assert draws.std(axis=0).min() > 0  # even for a lone expert
    assert np.array_equal(draws, draw(weighing, seed=3)[0].drawn)


def test_tied_items_divide_their_places():
    draws = np.array([[0.4, 0.4, 0.2], [0.5, 0.2, 0.3]])
    assert rank_chances(draws).tolist() == [[0.75, 0.25, 0], [0.25, 0.25, 0.5], [0, 0.5, 0.5]]


def test_kendalls_w_is_friedmans_statistic_scaled():
    weights = np.random.default_rng(0).integers(1, 4, (6, 5)).astype(float)  # with ties
    assert kendall_w(weights) == approx(stats.friedmanchisquare(*weights.T).statistic / (6 * 4))


@pytest.mark.parametrize(("experts", "n"), [(2, 10), (3, 4), (5, 10), (40, 6), (600, 10)])
def test_random_answers_are_seldom_called_agreement(experts, n):
    rng = np.random.default_rng(experts)
    assert sum(agrees(as_panel(at_random(rng, experts, n))) for _ in range(10)) <= 2  # at 5%


def test_random_answers_in_a_lopsided_tree_are_not_either():
    rng = np.random.default_rng(0)
    panel, children = as_panel(at_random(rng, 40, 2)), as_panel(at_random(rng, 40, 6))
    panel["criteria"] += [criterion | {"parent": 1} for criterion in children["criteria"]]
    panel["comparisons"].append(children["comparisons"][0] | {"under": 1, "items": [*range(2, 8)]})
    tests = against_chance(Weighing.of(panel))[1]
    assert tests["kendall_w"].value > 0.15  # since the lone leaf outweighs each of the six
    assert not agrees(panel)


def test_a_like_minded_panel_agrees():
    assert agrees(as_panel(panel_of(8)))


def test_two_camps_are_found_and_one_cloud_is_left_whole():
    def weights(matrices):
        return lambda_max(matrices)[..., 1]

    opposed = simulate(TRUTH[::-1], 5, np.random.default_rng(1))
    assert camps(weights(np.concatenate([opposed, panel_of(7)]))).tolist() == [1] * 5 + [0] * 7
    assert all(camps(weights(panel_of(size, size))) is None for size in (5, 12, 50, 400))


def test_the_most_disputed_pair_comes_first_with_its_votes():
    middles = np.ones((3, 3, 3))
    middles[:, 0, 2], middles[:, 0, 1] = [7, 1 / 7, 1], [3, 5, np.nan]
    first, second = disputes(middles, 5)
    assert first == (0, 2, approx(np.std(np.log([7, 1 / 7, 1]))), 1, 1, 1)
    assert second[3:] == (2, 0, 0)


@pytest.mark.parametrize("seed", range(10))
def test_the_tipping_point_is_where_a_search_finds_it(seed):
    rng = np.random.default_rng(seed)
    weights, merits = rng.dirichlet(np.ones(4)), rng.dirichlet(np.ones(3), 4)
    lines, grid = score_lines(weights[:, None] * merits, weights), np.linspace(0, 1, 10_001)
    for leaf in range(4):
        tried = np.outer((1 - grid) / (1 - weights[leaf]), weights)
        tried[:, leaf] = grid
        upsets = grid[(tried @ merits).argmax(axis=1) != (weights @ merits).argmax()]
        nearest = upsets[np.abs(upsets - weights[leaf]).argmin()] if len(upsets) else None
        tipping = tipping_point(lines[leaf], weights[leaf])
        assert (tipping and tipping.weight) == approx(nearest, abs=2e-4)
