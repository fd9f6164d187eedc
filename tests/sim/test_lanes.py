import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from keepaway.jit import entry
from keepaway.lanes import WIDTH, load, points, store
from keepaway.sim.distances import ladder_rung
from keepaway.sim.geometry import angle_of, length, seen_along


@entry
def both_ways(x, y, in_lanes, singly):
    for at in range(len(x) // WIDTH):
        vector = points(load(x, at), load(y, at))
        store(
            in_lanes, at, angle_of(seen_along(0.6 + 0.8j, vector - 1.0j)) + ladder_rung(length(vector), 0.1)
        )
    for at in range(len(x)):
        single = complex(x[at], y[at])
        singly[at] = angle_of(seen_along(0.6 + 0.8j, single - 1.0j)) + ladder_rung(length(single), 0.1)


@given(st.lists(st.floats(-150, 150, width=32), min_size=4 * WIDTH, max_size=4 * WIDTH))
def test_lanes_round_as_single_numbers_do_compiled_or_not(values):
    results = np.zeros((4, 2 * WIDTH))
    both_ways(*np.reshape(values, (2, -1)), *results[:2])
    both_ways.py_func(*np.reshape(values, (2, -1)), *results[2:])
    assert results[0].tolist() == results[1].tolist()
    np.testing.assert_allclose(results[2:], results[:2], atol=1e-9)
