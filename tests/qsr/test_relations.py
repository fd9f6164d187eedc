import numpy as np
import pytest

from keepaway import InputError, qsr

NAN = float("nan")
COARSE = qsr.Calculi(sectors=4, rings=(1, 5), still=0.05)


def pair(other, heading=0, velocities=((0, 0), (0, 0)), **more):
    """One frame, with `a` at the origin."""
    arguments = {"names": ["a", "b"], "calculi": COARSE} | more
    return qsr.relations([[(0, 0), other]], [[heading, 0]], [velocities], **arguments)


def wander(seed, frames=40, objects=4):
    rng = np.random.default_rng(seed)
    return rng.uniform(-6, 6, (objects, 2)) + rng.normal(0, 0.4, (frames, objects, 2)).cumsum(axis=0)


@pytest.mark.parametrize(
    ("other", "heading", "sector"),
    [
        ((2, 1.9), 0, "0 deg"),
        ((2, -1.9), 0, "0 deg"),
        ((2, 2), 0, "90 deg"),
        ((2, -2), 0, "0 deg"),
        ((-2, 0), 0, "180 deg"),
        ((-2, -0.1), 0, "180 deg"),
        ((2, 0), 90, "-90 deg"),
        ((2, 0), 720 - 90, "90 deg"),
        ((0, 0), 0, "unknown"),
    ],
)
def test_sector_0_is_centred_on_the_heading(other, heading, sector):
    assert pair(other, heading)["direction(a, b)"] == [sector]


@pytest.mark.parametrize(
    ("other", "ring"), [((0, 0), "under 1"), ((0, 1), "1 to 5"), ((3, 3.9), "1 to 5"), ((3, 4), "5 or more")]
)
def test_a_ring_includes_its_inner_edge(other, ring):
    assert pair(other)["distance(a, b)"] == [ring]


@pytest.mark.parametrize(
    ("velocities", "signs", "from_b"),
    [
        (((1, 0), (-1, 0)), "--000", "--000"),
        (((1, 0), (2, 0)), "-+00-", "+-00+"),
        (((0, 2), (0, 1)), "00-++", "00+--"),
        (((0.04, 0), (0, 0)), "00000", "00000"),
        (((-1, -1), (NAN, 0)), "+?+??", "?+?+?"),
    ],
)
def test_qtc_has_the_usual_signs(velocities, signs, from_b):
    found = pair((4, 0), velocities=velocities)
    assert (found.qtc("a", "b"), found.qtc("b", "a")) == ([signs], [from_b])


def test_calculi_can_be_switched_off():
    found = pair((4, 0), velocities=((1, 0), (1, 0)), calculi=qsr.Calculi(0, (), "B", False, False))
    assert {name: found[name][0] for name in found.names} == {
        "motion(a, b)": "towards",
        "motion(b, a)": "away",
    }


@pytest.mark.parametrize(
    ("other", "sizes", "relation"),
    [
        ((2, 0), 2, "DR"),
        ((1.9, 1.9), 2, "PO"),
        ((1, 0), (2, 4), "PP"),
        ((1, 0), (4, 2), "PPi"),
        ((0, 0), 2, "EQ"),
        ((0, 0), ((4, 1), (1, 4)), "PO"),
        ((1, 0), None, "DR"),
    ],
)
def test_rcc5(other, sizes, relation):
    assert pair(other, sizes=sizes)["overlap(a, b)"] == [relation]


def test_an_object_leaves_a_region():
    found = qsr.relations([[(x, 1)] for x in (3, 4, 5, NAN)], sizes=1, regions={"box": (0, 0, 4, 2)})
    assert found["overlap(0, box)"].tolist() == ["PP", "PO", "DR", "unknown"]


def test_motion_comes_from_the_past_and_a_heading_outlasts_it():
    path = [(0, 0), (0, 1), (0, 1), (NAN, NAN), (0, 1), (1, 1)]
    found = qsr.relations([[point, (9, 1)] for point in path], calculi=COARSE)
    assert found["direction(0, 1)"].tolist() == [
        "unknown",
        "-90 deg",
        "-90 deg",
        "unknown",
        "-90 deg",
        "0 deg",
    ]
    assert found["motion(0, 1)"].tolist() == [
        "unknown",
        "neither",
        "neither",
        "unknown",
        "unknown",
        "towards",
    ]


def test_a_missing_object_changes_only_its_own_relations():
    positions = wander(0)
    whole = qsr.relations(positions)
    positions[:, 2, 1] = NAN
    holed = qsr.relations(positions)
    for name in whole.names:
        assert (holed[name] == ("unknown" if "2" in name else whole[name])).all()


@pytest.mark.parametrize("seed", range(5))
def test_relations_do_not_depend_on_the_frame_of_reference(seed):
    rng, positions = np.random.default_rng(seed), wander(seed)
    calculi, (cos, sin) = qsr.Calculi.draw(rng), (np.cos(seed + 1), np.sin(seed + 1))
    moved = positions @ [[cos, sin], [-sin, cos]] + rng.uniform(-50, 50, 2)
    first, second = (qsr.relations(tracks, calculi=calculi).codes for tracks in (positions, moved))
    np.testing.assert_array_equal(first, second)
    assert (qsr.relations(positions * (1, -1), calculi=calculi).codes != first).any()


def test_smooth_motion_passes_only_between_neighbours():
    rng, time = np.random.default_rng(1), np.linspace(0, 6, 60_000)[:, None, None]
    rates, phases = rng.uniform(1, 3, (2, 4, 2))
    found = qsr.relations(
        3 * np.sin(rates * time + phases),
        headings=100 * (rates * time)[..., 0],
        velocities=3 * rates * np.cos(rates * time + phases),
        sizes=(0.5, 1, 2, 4),
        calculi=qsr.Calculi(still=0.3),
    )
    longest = dict.fromkeys(qsr.Calculi().by_name, 0)
    for calculus, codes in zip(found.calculi, found.codes.T, strict=True):
        longest[calculus.name] = max(longest[calculus.name], calculus.steps[codes[:-1], codes[1:]].max())
    assert set(longest.values()) == {1}


def test_neighbourhoods():
    calculi = qsr.Calculi(sectors=6, rings=(1, 2, 3)).by_name
    assert calculi["direction"].steps[0].tolist() == [0, 1, 2, 3, 2, 1, 3]
    assert calculi["distance"].steps[1].tolist() == [1, 0, 1, 2, 3]
    assert calculi["motion"].steps[0].tolist() == [0, 1, 2, 2]
    assert calculi["overlap"].steps[2].tolist() == [2, 1, 0, 2, 1, 2]
    assert calculi["overlap"].steps[-1].tolist() == [2, 2, 2, 2, 2, 0]
    line = qsr.relations([[(0, 0), (x, 0)] for x in (0.5, 9)], calculi=qsr.Calculi(0, (1, 2, 3), None, False))
    assert line.steps(0, 1) == 3


def test_complexity_and_draws():
    assert qsr.Calculi(4, (1, 2), "B", speed=False).complexity == 4**2 + 3**2 + 3**2 + 5**2
    rng = np.random.default_rng(0)
    drawn = [qsr.Calculi.draw(rng, reach=2) for _ in range(50)]
    assert len(set(drawn)) == 50
    assert all(2 in calculi.rings and calculi.rings[-1] <= 20 for calculi in drawn)


@pytest.mark.parametrize(("collapsed", "earlier"), [(False, [0, 0, 0, 1, 1, 1]), (True, [0, 0, 0, 0, 0, 1])])
def test_histories_of_relations(collapsed, earlier):
    tracks = [[(0, 0), (x, 0)] for x in (0.1, 0.2, 2, 3, 4, 6)]
    found = qsr.relations(tracks, calculi=qsr.Calculi(0, (1, 5), None, False, False)).history(3, collapsed)
    assert found.names == ("distance(0, 1)", "distance(0, 1)[-1]", "distance(0, 1)[-2]")
    assert found.codes.T.tolist() == [[0, 0, 1, 1, 1, 2], earlier, [0, 0, 0, 0, *[int(not collapsed)] * 2]]


def test_metric_states_collapse_until_they_have_drifted_by_15_percent():
    places = [100, 110, 114, 116, 130, 140]
    found = qsr.states([[(x, 0)] for x in places], np.zeros((6, 1)), np.zeros((6, 1, 2)), names=["a"])
    assert found.values[1].tolist() == [1, 110, 0, 0, 0, 1, 0]
    collapsed = found.history(2, collapsed=True)
    assert collapsed["a_x"].tolist() == places
    assert collapsed["a_x[-1]"].tolist() == [100, 100, 100, 100, 100, 116]
    assert found.history(2)["a_x[-1]"].tolist() == [100, *places[:-1]]


@pytest.mark.parametrize("collapsed", [False, True])
def test_no_row_depends_on_a_later_frame(collapsed):
    positions = wander(3)
    positions[[0, 7, 8], 1] = NAN
    for cut in (0, 1, 8, 20):
        for describe, table in ((qsr.relations, "codes"), (qsr.states, "values")):
            whole, part = (describe(tracks).history(3, collapsed) for tracks in (positions, positions[:cut]))
            np.testing.assert_array_equal(getattr(whole, table)[:cut], getattr(part, table))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"positions": np.zeros((3, 2))}, r"positions must be of shape \(frames, objects, 2\)"),
        ({"positions": [[[0, 0], [1]]]}, "positions must be an array of real numbers"),
        ({"positions": np.full((1, 2, 2), np.inf)}, "mark what is missing with NaN"),
        ({"positions": np.zeros((3, 1, 2))}, "one object has no relations"),
        ({"headings": np.zeros(3)}, r"headings must be of shape \(3, 2\)"),
        ({"velocities": np.zeros((2, 2, 2))}, "velocities must be of shape"),
        ({"sizes": -1}, "sizes must be 0 or more"),
        ({"sizes": [1, NAN]}, "sizes must be 0 or more"),
        ({"names": ["a", "a"]}, "2 different texts"),
        ({"regions": [(0, 0, 1, 1)]}, "regions must be a dict"),
        ({"regions": {"box": (1, 0, 0, 1)}}, "the region 'box' must be"),
        ({"regions": {"0": (0, 0, 1, 1)}}, "both an object and a region"),
        ({"calculi": "star"}, "must be a qsr.Calculi"),
    ],
)
def test_bad_tracks_are_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        qsr.relations(**{"positions": np.zeros((3, 2, 2))} | arguments)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: qsr.Calculi(sectors=1), "2 or more"),
        (lambda: qsr.Calculi(sectors=181), "from 0 to 180"),
        (lambda: qsr.Calculi(rings=(2, 1)), "must rise"),
        (lambda: qsr.Calculi(rings=3), "a list of up to 32"),
        (lambda: qsr.Calculi(qtc="D"), "choose from B, C"),
        (lambda: qsr.Calculi(0, (), None, False, False), "every calculus is switched off"),
        (lambda: pair((1, 0))["distance(b, a)"], r"did you mean distance\(a, b\)"),
        (lambda: pair((1, 0)).qtc("a", "c"), "no QTC between"),
        (lambda: pair((1, 0)).history(0), "history must be"),
        (lambda: pair((1, 0)).steps(0, 1), "frame must be"),
    ],
)
def test_bad_requests_are_refused(attempt, cause):
    with pytest.raises(InputError, match=cause):
        attempt()
