from itertools import product

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from castlist.fusion.probability import matched, summed


def exact_marginals(odds):
    rows, columns = odds.shape
    marginals, total = np.zeros((rows, columns + 1)), 0.0
    for choice in product(range(-1, columns), repeat=rows):
        taken = [(row, column) for row, column in enumerate(choice) if column >= 0]
        if len({column for _, column in taken}) == len(taken):
            weight = np.prod([odds[pair] for pair in taken])
            marginals[range(rows), choice] += weight
            total += weight
    return marginals[:, :-1] / total


def test_matching_is_exact_where_the_rivalries_form_no_loop():
    odds = np.array([[9.0, 2.0, 0.0], [4.0, 0.0, 0.0], [0.0, 3.0, 0.5]])
    np.testing.assert_allclose(matched(odds), exact_marginals(odds), atol=1e-9)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=3), elements=st.floats(0, 5)))
def test_matching_is_near_the_exact_marginals(odds):
    np.testing.assert_allclose(matched(odds), exact_marginals(odds), atol=0.15)


def test_sums_by_group_skip_the_ungrouped_and_keep_empty_groups():
    assert summed(np.array([1.0, 2, 4, 8]), np.array([2, -1, 0, 2]), 4).tolist() == [4, 0, 9, 0]
