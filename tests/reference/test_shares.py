import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from opcheck.reference.shares import shared_out


@given(least=st.lists(st.integers(0, 4), min_size=1, max_size=8), most=st.integers(4, 40), data=st.data())
def test_shares_add_up_and_keep_their_bounds(least, most, data):
    total = data.draw(st.integers(0, most * len(least)))
    shares = shared_out(total, np.array(least), np.random.default_rng(total), most)
    assert shares.sum() == total
    assert 0 <= shares.min() <= shares.max() <= most
    assert (shares >= least).all() or sum(least) > total
