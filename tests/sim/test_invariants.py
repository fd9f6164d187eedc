"""What holds for any commands from any state."""

import math

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scenes import scene

NAMES = ("l1", "l2", "r1")
NOISY = {"player_rand": 0.1, "ball_rand": 0.05, "kick_rand": 0.1}


def hundredths(limit):
    return st.integers(-100 * limit, 100 * limit).map(lambda n: n / 100)


# {a} and {b} are angles, which a mirror negates; {l} and {r} are legs, which it swaps.
FORMS = [
    "(dash {p} {a})",
    "(dash ({l} {p} {a}) ({r} 40 {b}))",
    "(turn {a})(turn_neck {b})",
    "(kick {p} {a})",
    "",
]
commands = st.tuples(st.sampled_from(FORMS), hundredths(150), hundredths(200), hundredths(200))
scripts = st.lists(st.tuples(commands, commands, commands), min_size=1, max_size=8)
poses = st.tuples(hundredths(2), hundredths(2), hundredths(1), hundredths(1), hundredths(180))
crowds = st.tuples(poses, poses, poses, poses)
centres = st.sampled_from([0j, 52 + 7j, -52 - 7j])  # Open play, and among the posts.


def play(crowd, centre, script, params=None, mirror=1):
    ball, *players = [
        (x + centre.real, (y + centre.imag) * mirror, vx, vy * mirror, body * mirror)
        for x, y, vx, vy, body in crowd
    ]
    match = scene(ball[:4], params, **dict(zip(NAMES, players, strict=True)))
    left, right = "lr"[::mirror]
    for cycle in script:
        texts = [form.format(p=p, a=a * mirror, b=b * mirror, l=left, r=right) for form, p, a, b in cycle]
        match.step(dict(zip(NAMES, texts, strict=True)))
        yield match.state()


@given(crowds, centres, scripts)
def test_state_stays_finite_and_within_its_limits(crowd, centre, script):
    for state in play(crowd, centre, script, NOISY):
        assert all(map(math.isfinite, state["ball"].values()))
        for player in state["players"].values():
            assert all(math.isfinite(value) for name, value in player.items() if name != "flags")
            assert abs(player["body"]) <= 180
            assert abs(player["neck"]) <= 90
            assert 0 <= player["stamina"] <= 8000


@given(crowds, scripts)
def test_no_power_beats_the_speed_caps(crowd, script):
    slow_start = [(x, y, vx / 2, vy / 2, body) for x, y, vx, vy, body in crowd]
    mighty = NOISY | {
        "dash_power_rate": 1,
        "kick_power_rate": 1,
        "player_accel_max": 50,
        "ball_accel_max": 50,
    }
    for state in play(slow_start, 0j, script, mighty):
        assert math.hypot(state["ball"]["vx"], state["ball"]["vy"]) <= 3.0 * 1.05 * 0.94
        for player in state["players"].values():
            assert math.hypot(player["vx"], player["vy"]) <= 1.05 * 1.1 * 0.4


@given(crowds, centres, scripts)
def test_a_mirrored_game_stays_mirrored(crowd, centre, script):
    # Objects on the very same spot part at random, so each gets an offset of its own.
    crowd = [(x + n * 1e-3 * math.pi, y + n * n * 1e-3, *rest) for n, (x, y, *rest) in enumerate(crowd, 1)]
    for state, image in zip(play(crowd, centre, script), play(crowd, centre, script, mirror=-1), strict=True):
        pairs = [(state["ball"], image["ball"])] + [(state["players"][p], image["players"][p]) for p in NAMES]
        for thing, mirrored in pairs:
            assert (thing["x"], thing["y"]) == pytest.approx((mirrored["x"], -mirrored["y"]), abs=1e-6)
            turned = math.radians(thing.get("body", 0) + mirrored.get("body", 0))
            assert math.cos(turned) == pytest.approx(1)


@given(poses, poses)
def test_a_colliding_pair_is_parted_about_its_midpoint(one, other):
    (x1, y1), (x2, y2) = ((x / 8, y / 8) for x, y, *_ in (one, other))
    assume(math.hypot(x1 - x2, y1 - y2) < 0.6)
    match = scene(l1=(x1, y1), r1=(x2, y2))
    match.step({})
    left, right = (complex(p["x"], p["y"]) for p in match.state()["players"].values())
    assert abs(left - right) == pytest.approx(0.6)
    assert left + right == pytest.approx(complex(x1 + x2, y1 + y2))
    assert [p["flags"] for p in match.state()["players"].values()] == [["player_collide"]] * 2
