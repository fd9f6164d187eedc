"""The tabled functions against the C library's, and the random streams."""

import cmath
import math

import numba
import numpy as np
import pytest
from scipy.stats import kstest

from keepaway.records import zeros
from keepaway.sim.chance import Stream, noise, normal, open_stream, uniform
from keepaway.sim.distances import rounded_distance
from keepaway.sim.geometry import angle_of, unit, wrap

ANGLES = np.random.default_rng(0).uniform(-2000, 2000, 3000).tolist()


def test_unit_is_exact():
    assert max(abs(unit(angle) - cmath.rect(1, math.radians(angle))) for angle in ANGLES) < 1e-13


def test_angle_of_is_within_its_bound_and_exact_on_the_axes_and_diagonals():
    assert max(abs(angle_of(cmath.rect(7, math.radians(angle))) - wrap(angle)) for angle in ANGLES) < 1e-7
    assert [angle_of(z) for z in (0j, 1, 1 + 1j, 1j, -1, -1 - 1j, -1j)] == [0, 0, 45, 90, 180, -135, -90]


@pytest.mark.parametrize("step", [0.1, 0.01, 0.05])
def test_distances_round_as_the_formula_says(step):
    for distance in np.geomspace(0.01, 200, 20_000).tolist():
        rung = math.exp(round(math.log(distance + 1e-10) / step) * step)
        assert rounded_distance(distance, step) == pytest.approx(rung, rel=1e-12)


@numba.njit
def first_draws(stream, seed, purpose):
    draws = np.empty((5000, 4))
    for episode in range(len(draws)):
        open_stream(stream, seed, episode, purpose)
        first, vector = uniform(stream), noise(stream, 1.0)
        draws[episode] = first, abs(vector), cmath.phase(vector) / (2 * math.pi) + 0.5, normal(stream, 1.0)
    return draws


def test_streams_of_neighbouring_keys_are_well_spread_and_unrelated():
    draws = np.hstack([first_draws(zeros(Stream), *key) for key in ((0, 0), (1, 0), (0, 1))])
    for column, values in enumerate(draws.T):
        assert kstest(values, "norm" if column % 4 == 3 else "uniform").pvalue > 0.001
    with_next_episode = np.hstack([draws[:-1], draws[1:]])
    assert np.abs(np.corrcoef(with_next_episode.T) - np.eye(24)).max() < 0.06
