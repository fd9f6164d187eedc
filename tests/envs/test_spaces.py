"""What observations, actions and states mean, in positions set by hand."""

import math
import re
from collections import Counter

import gymnasium
import numpy as np
import pytest
from adapters_alike import ID

from keepaway.envs import keepaway_v0
from keepaway.envs.sb3 import make_vec_env
from keepaway.rcss import Match

PLACES = {
    "ball": (0.6, 0),
    "keeper_0": (0, 0, 0),
    "keeper_1": (8, 0, 90),
    "keeper_2": (3, 3, 180),
    "taker_0": (-8, 6, 0),
    "taker_1": (6, -4, 0),
}
QUIET = {"player_rand": 0, "ball_rand": 0, "kick_rand": 0}


class Scene:
    """All five are agents, and stand still unless told otherwise."""

    def __init__(self, places=None, actions="commands", params=None, **options):
        starts = PLACES | (places or {})
        self.env = keepaway_v0.parallel_env(
            starts=starts, params=QUIET | (params or {}), takers="agent", actions=actions, **options
        )
        self.observations, self.infos = self.env.reset(seed=0)

    def command(self, **values):
        """In the server's units, for keeper_0."""
        env = self.env
        actions = {agent: np.zeros(9) for agent in env.agents}
        actions["keeper_0"] = np.array([values.get(name, 0) for name in env.action_names]) / env.action_scales
        self.observations = env.step(actions)[0]
        return self

    def wait(self, cycles=2):
        for _ in range(cycles):
            self.command()
        return self

    def use(self, cycles, **skills):
        for _ in range(cycles):
            actions = {
                agent: self.env.action_names.index(skills.get(agent, "watch")) for agent in self.env.agents
            }
            self.observations, *_, self.infos = self.env.step(actions)
        return self

    def seen(self, agent="keeper_0"):
        return dict(
            zip(self.env.feature_names, self.observations[agent] * self.env.feature_scales, strict=True)
        )

    def true(self):
        return dict(zip(self.env.state_names, self.env.state() * self.env.state_scales, strict=True))

    def place(self, name):
        return complex(self.true()[f"{name}_x"], self.true()[f"{name}_y"])


def has(values, tolerance=1e-3, **expected):
    assert {name: values[name] for name in expected} == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize("observations", ["features", "belief", "see", "qsr"])
@pytest.mark.parametrize("task", ["1v1", "3v2", "2v5", "5v4", "11v11"])
def test_every_value_has_a_name(task, observations):
    options = {"task": task, "observations": observations, "actions": "commands", "takers": "agent"}
    env, joined = keepaway_v0.parallel_env(**options), gymnasium.make(ID, **options).unwrapped
    assert {len(row) for row in env.reset(seed=0)[0].values()} == {len(set(env.feature_names))}
    assert len(joined.reset(seed=0)[0]) == len(set(joined.feature_names)) == len(joined.feature_scales)
    assert joined.action_space.shape == (len(set(joined.action_names)),)
    assert len(env.state()) == len(set(env.state_names))


@pytest.mark.parametrize("actions", ["skills", "commands"])
@pytest.mark.parametrize(
    ("observations", "vision", "name"),
    [("features", "360", "dist_K1_T2"), ("belief", "cone", "self_known"), ("see", "360", "ball_distance")],
)
def test_every_agents_first_observation_is_filled_in(actions, observations, vision, name):
    env = make_vec_env(40, seed=0, actions=actions, observations=observations, vision=vision, takers="agent")
    assert (env.reset()[:, env.feature_names.index(name)] > 0).all()


def test_the_state_holds_everyone_whatever_they_sense():
    state = Scene(vision="cone").true()
    for name, (x, y, *body) in PLACES.items():
        has(state, **{f"{name}_x": x, f"{name}_y": y})
        for angle in body:
            has(state, **{f"{name}_sin": math.sin(math.radians(angle)), f"{name}_stamina": 8000})


def test_beliefs_are_in_the_bodys_frame_with_mates_first_and_nearest_first():
    scene = Scene(vision="true", observations="belief")
    keeper, taker = scene.seen("keeper_1"), scene.seen("taker_1")
    has(keeper, self_x=8, self_sin=1, self_has_ball=0, self_is_keeper=1, ball_x=0, ball_y=7.4, ball_angle=90)
    has(keeper, other_1_x=3, other_1_y=5, other_1_sin=1, other_2_distance=8, other_2_is_mate=1)
    has(keeper, other_3_x=-4, other_3_y=2, other_3_is_mate=0, other_4_known=1, other_4_x=6)
    has(
        taker,
        self_x=-6,
        self_y=4,
        self_is_keeper=0,
        other_1_x=-14,
        other_1_is_mate=1,
        other_2_y=4,
        other_2_x=2,
    )
    has(scene.seen(), self_has_ball=1)


def test_takers_get_the_features_that_keepers_do():
    scene = Scene(vision="true")
    has(scene.seen("taker_0"), dist_K1_K2=18**0.5, dist_K1_T2=10)
    assert scene.seen("taker_0") == pytest.approx(scene.seen("keeper_2"), abs=1e-4)


def test_what_is_unseen_differs_from_zero():
    has(Scene(vision="cone", observations="belief").wait().seen(), other_4_known=0, other_4_distance=-40)
    has(Scene(vision="cone", observations="see").wait().seen(), player_4_seen=0, player_4_distance=-40)


@pytest.mark.parametrize("params", [{}, {"quantize_step_l": 0.05, "goal_width": 20}])
@pytest.mark.parametrize(("x", "y", "body"), [(0, 0, 0), (1.3, -0.4, 37), (-7.7, 5.1, -140)])
def test_percepts_are_those_of_the_servers_message(x, y, body, params):
    scene = Scene(
        {"keeper_0": (x, y, body), "ball": (2, -1)}, vision="cone", observations="see", params=params
    )
    seen, names = (
        scene.wait().seen(),
        dict(zip(list(PLACES)[1:], ("l1", "l2", "l3", "r1", "r2"), strict=True)),
    )
    match = Match({"coach": True} | params, {name: {"version": 12} for name in names.values()}, [{}])
    poses = {label: dict(zip(("x", "y", "body"), PLACES[name], strict=True)) for name, label in names.items()}
    poses["l1"] = {"x": x, "y": y, "body": body}
    match.set_state({"mode": "play_on", "ball": {"x": 2, "y": -1}, "players": poses})
    texts = []
    for _ in range(2):
        match.step({})
        texts += [text for text in match.messages("l1") if text.startswith("(see ")]
    sent = re.findall(r"\(\(([a-zBP][^)]*)\) ([-\d.]+) ([-\d]+)", texts[-1])
    players = sorted((float(far), int(angle)) for label, far, angle in sent if label[0] in "pP")
    expected = {f"player_{rank}": place for rank, place in enumerate(players, 1)} | {
        "ball" if label in "bB" else label.replace(" ", "_"): (float(far), int(angle))
        for label, far, angle in sent
        if label[0] not in "pP"
    }
    things = [name.removesuffix("_seen") for name, value in seen.items() if name.endswith("_seen") and value]
    assert len(things) > 5
    assert {
        thing: (round(float(seen[f"{thing}_distance"]), 1), round(seen[f"{thing}_direction"]))
        for thing in things
    } == expected


def test_percepts_tell_teams_and_numbers():
    seen = Scene({"keeper_2": (3, 2, 180)}, vision="cone", observations="see").wait().seen()
    has(seen, player_1_direction=34, player_1_team=1, player_1_number=3, player_2_team=-1, player_2_number=2)


def test_only_a_turn_of_the_neck_shows_what_is_out_of_view():
    one, other = (
        Scene({"taker_0": place}, vision="cone", observations="see").wait() for place in ((-1, 7), (0, 9))
    )
    assert one.seen() == other.seen()
    for scene in (one, other):
        scene.command(neck_moment=90).wait()
    assert one.seen() != other.seen()
    has(other.seen(), self_neck=90, player_1_direction=0, player_1_team=-1, player_1_distance=9)


def test_a_picture_is_kept_through_a_blind_cycle_and_says_so():
    scene = Scene(observations="see").wait()
    seen = [scene.wait(1).seen() for _ in range(9)]
    assert Counter(round(one["self_picture_age"]) for one in seen) == {0: 6, 1: 3}
    assert all(one["ball_seen"] for one in seen)


def test_commands_are_the_servers():
    has(Scene({"ball": (5, 5)}).command(dash=1, dash_power=50).true(), keeper_0_x=0.3)
    has(Scene().command(dash=1, dash_power=900, dash_direction=90).true(), keeper_0_y=0.24)
    has(
        Scene().command(turn=1, dash_power=100, turn_moment=30, neck_moment=-20).true(),
        keeper_0_sin=0.5,
        keeper_0_x=0,
        keeper_0_neck=-20,
    )
    has(
        Scene().command(kick=1, kick_power=50, kick_direction=90).true(),
        ball_y=1.35 * (1 - 0.25 * 0.215 / 0.7),
    )


def test_players_who_dash_and_look_at_random_still_know_where_they_are():
    env = gymnasium.make_vec(
        ID, 50, actions="commands", observations="belief", keepers=["agent", "hold", "hold"]
    )
    env.reset(seed=0)
    env.action_space.seed(0)
    errors = []
    for _ in range(20):
        beliefs, state = (
            env.step(env.action_space.sample())[0] * env.feature_scales,
            env.state() * env.state_scales,
        )
        known = beliefs[:, 0] == 1
        errors.append(np.abs(beliefs[known, 1:5] - state[known][:, [5, 6, 9, 10]]).mean(axis=0))
    assert np.max(errors[3:]) < 0.08


def test_masks_follow_what_a_player_believes_that_it_can_do():
    scene = Scene({"ball": (5, 0), "keeper_1": (4.4, 0, 0), "keeper_0": (0, 0, 180)}, "skills", vision="true")
    possible = {
        agent: {name for name, bit in zip(scene.env.action_names, info["action_mask"], strict=True) if bit}
        for agent, info in scene.infos.items()
    }
    assert set(scene.env.action_names) - possible["keeper_1"] == {"mark_3", "cut_3"}
    assert possible["keeper_1"] - possible["keeper_0"] == {"hold", "pass_1", "pass_2"}
    assert possible["taker_0"] - possible["keeper_0"] == {"mark_3", "cut_3"}
    before = scene.true()
    assert scene.use(3, keeper_0="pass_1").true()["keeper_0_cos"] == before["keeper_0_cos"]


@pytest.mark.parametrize(
    ("name", "skill", "place"),
    [
        ("keeper_2", "go_north", 3 - 13j),
        ("taker_1", "go_east", -10 - 4j),
        ("taker_1", "cut_1", 6),
        ("taker_1", "mark_1", 5 - 1j),
    ],
)
def test_skills_take_a_player_where_they_say(name, skill, place):
    assert abs(Scene(actions="skills", vision="true").use(18, **{name: skill}).place(name) - place) < 1.5


def test_random_corners_are_all_used_and_the_benchmarks_is_one():
    def corners(starts):
        env = gymnasium.make_vec(ID, 1000, starts=starts, actions="skills")
        env.reset(seed=0)
        state = env.state() * env.state_scales
        takers = state[:, [env.state_names.index(f"taker_0_{axis}") for axis in "xy"]]
        assert (np.sign(takers) == np.sign(state[:, :2]) * [1, -1]).all()
        return Counter(map(tuple, state[:, :2].round().tolist()))

    assert corners("benchmark") == {(-6, -6): 1000}
    counts = corners("random_corner")
    assert (len(counts), min(counts.values()) > 200) == (4, True)
