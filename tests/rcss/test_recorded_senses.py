"""`see`, `sense_body` and `hear`, against recordings of the real server."""

import re
from collections import defaultdict

import numpy as np
import pytest
from recordings import replay

from keepaway.rcss.sexp import parse

SENSES = ["v18_v19", "gaussian", "old", "identity", "timing"]


def objects(text):
    return next(parse(text))[2:]


def pictures(name):
    """Yield the viewer, our objects and the real ones, for each `see`. They must come in the same cycles."""
    for step in replay(f"sense_{name}"):
        for player in step.run["players"]:
            ours, real = step.our_messages(player, "see"), step.real_messages(player, "see")
            assert [text.split()[1] for text in ours] == [text.split()[1] for text in real]
            for mine, theirs in zip(ours, real, strict=True):
                yield player, objects(mine), objects(theirs)


def measures(seen):
    """An object's values without its marks and its arm's direction, which is random."""
    values = [float(value) for value in seen[1:] if value not in ("t", "k")]
    return values[:-1] if len(values) in (3, 7) else values


@pytest.mark.parametrize("name", SENSES)
def test_see_reports_the_recorded_objects_and_values(name):
    values = wrong = 0
    for _, ours, real in pictures(name):
        assert [seen[0][0] for seen in ours] == [seen[0][0] for seen in real]
        for mine, theirs in zip(ours, real, strict=True):
            shared = min(len(mine[0]), len(theirs[0]))
            assert mine[0][:shared] == theirs[0][:shared]
            if mine[0] == theirs[0] and mine[0][0] in ("p", "player"):
                assert len(mine) == len(theirs)
                assert mine[-1].isalpha() == theirs[-1].isalpha()
            for place, (a, b) in enumerate(zip(measures(mine), measures(theirs), strict=False)):
                if name != "gaussian" or place not in (0, 2):
                    values, wrong = values + 1, wrong + (a != b)
    assert values > 5_000
    assert wrong / values < 0.001


def test_detail_is_lost_at_the_recorded_rates():
    details = defaultdict(list)
    for viewer, ours, real in pictures("identity"):
        for place, pair in enumerate(zip(ours, real, strict=True)):
            details[viewer, place, "name"].append([len(seen[0]) for seen in pair])
            details[viewer, place, "team"].append([len(seen[0]) > 1 for seen in pair])
            details[viewer, place, "changes"].append([len(seen) > 3 for seen in pair])
    varying = 0
    for what, samples in details.items():
        ours, real = np.array(samples, float).T
        error = np.sqrt((ours.var() + real.var()) / len(ours))
        assert abs(ours.mean() - real.mean()) <= 4.5 * error, what
        varying += error > 0
    assert varying > 20


def test_gaussian_distances_scatter_as_widely_as_recorded():
    """Errors are in proportion to distance. Two independent ones differ by sqrt(2) times their spread."""
    gaps = defaultdict(list)
    for viewer, ours, real in pictures("gaussian"):
        for mine, theirs in zip(ours, real, strict=True):
            if viewer in ("l1", "l3", "r2") and mine[0][0] in "fbp" and float(theirs[1]) > 1:
                gaps[mine[0][0] == "f"].append(float(mine[1]) / float(theirs[1]) - 1)
    assert np.std(gaps[True]) == pytest.approx(0.0025 * 2**0.5, rel=0.06)
    assert np.std(gaps[False]) == pytest.approx(0.025 * 2**0.5, rel=0.12)


@pytest.mark.parametrize("name", ["v18_v19", "old"])
def test_sense_body_is_as_recorded(name):
    number = re.compile(r"-?\d+\.?\d*(?:e-\d+)?")
    values = inexact = 0
    for step in replay(f"sense_{name}"):
        for player in step.run["players"]:
            (ours,), (real,) = (
                step.our_messages(player, "sense_body"),
                step.real_messages(player, "sense_body"),
            )
            assert number.sub("#", ours) == number.sub("#", real)
            errors = np.abs(np.array(number.findall(ours), float) - np.array(number.findall(real), float))
            # A value that is cut to a whole number can fall either way from the recorded state's rounding.
            assert errors.max() <= 1
            values, inexact = values + len(errors), inexact + np.count_nonzero(errors > 0.011)
    assert inexact / values < 0.005


@pytest.mark.parametrize("name", ["v18_v19", "old"])
def test_hear_is_as_recorded(name):
    heard = 0
    for step in replay(f"sense_{name}"):
        speakers = [player[0] for player, text in step.recorded["commands"].items() if "(say" in text]
        for player in step.run["players"]:
            ours, real = step.our_messages(player, "hear"), step.real_messages(player, "hear")
            assert len(ours) == len(real)
            if len(set(speakers)) == len(speakers):  # Otherwise chance picks who is heard.
                assert sorted(ours) == sorted(real)
                heard += len(real)
    assert heard > 100
