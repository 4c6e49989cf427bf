import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from wormery.search.life.deciders.trials import least_period


def least_period_slowly(values, of_gains):
    for lag in range(1, len(values) + 1):
        series = values[lag:] - values[:-lag] if of_gains else values
        if len(series) >= 2 * lag and (series[lag:] == series[:-lag]).all():
            return lag
    return None


@st.composite
def nearly_periodic(draw):
    """A cycle that may gain, with a few wrong values. So most lags hold in most places."""
    cycle = draw(st.lists(st.integers(0, 2), min_size=1, max_size=8))
    length, gain = draw(st.integers(1, 60)), draw(st.integers(0, 1))
    values = np.resize(cycle, length) + gain * (np.arange(length) // len(cycle))
    values[draw(st.lists(st.integers(0, length - 1), max_size=2))] += 1
    return values


@given(nearly_periodic(), st.booleans())
@example(np.array([], np.int64), False)
@example(np.array([1, 0, 0, 0, 1, 0, 0, 0]), False)
@example(np.array([0, 5, 1, 6, 2, 7]), True)
def test_the_least_period_is_that_of_trying_every_lag(values, of_gains):
    assert least_period(values, of_gains) == least_period_slowly(values, of_gains)
