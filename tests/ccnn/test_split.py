import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from parlour.ccnn.design import hold_out


@settings(derandomize=True, max_examples=50, deadline=None)
@given(
    st.lists(st.sampled_from("abcdefg")).filter(lambda labels: len(set(labels)) > 1),
    st.floats(0.01, 0.99),
)
def test_no_group_is_on_both_sides_and_neither_side_is_empty(labels, fraction):
    groups = np.array(labels)
    held = hold_out(len(groups), fraction, np.random.default_rng(0), groups)
    assert 0 < held.sum() < len(groups)
    assert not set(groups[held]) & set(groups[~held])


def test_classes_keep_their_shares_and_a_lone_example_trains():
    strata = np.repeat([0, 1, 2], [80, 20, 1])
    held = hold_out(101, 0.25, np.random.default_rng(0), strata=strata)
    assert np.bincount(strata[held], minlength=3).tolist() == [20, 5, 0]
