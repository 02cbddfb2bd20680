from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from elicitation.ahp import has_settled, question_order, short_set_size


def adjacency(n, pairs):
    matrix = np.zeros((n, n))
    for i, j in pairs:
        matrix[i, j] = matrix[j, i] = 1
    return matrix


@pytest.mark.parametrize("n", [2, 3, 4, 7, 10, 20, 50])
def test_the_short_set_is_connected_and_balanced_and_the_rest_completes_it(n):
    order = question_order(n)
    assert sorted(map(sorted, order)) == list(map(list, combinations(range(n), 2)))
    short = order[: short_set_size(n)]
    assert connected_components(adjacency(n, short))[0] == 1
    mentions = Counter(item for pair in short for item in pair).values()
    assert max(mentions) - min(mentions) <= 2


def test_each_pair_after_the_ring_leaves_the_least_variance():
    def variance(pairs):
        links = adjacency(8, pairs)
        return np.trace(np.linalg.pinv(np.diag(links.sum(axis=0)) - links, rtol=1e-9))

    order = question_order(8)
    for asked in range(8, len(order)):
        least = min(variance([*order[:asked], pair]) for pair in order[asked:])
        assert variance(order[: asked + 1]) == pytest.approx(least)


def test_the_short_set_is_half_of_ten_and_a_third_of_twenty():
    assert (short_set_size(10), short_set_size(20)) == (23, 59)


def test_a_ranking_settles_until_an_answer_upsets_it():
    worth = 1.5 ** np.arange(8)
    answers = np.array([(i, j, *[worth[i] / worth[j]] * 3) for i, j in question_order(8)[:18]])
    assert not has_settled(8, answers[:8])
    assert has_settled(8, answers)
    answers[-1, 2:] = 1 / 9 if answers[-1, 2] > 1 else 9
    assert not has_settled(8, answers)
