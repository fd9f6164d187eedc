"""What all the kinds of environment promise alike."""

import copy
import itertools
import pickle

import numpy as np
import pytest
from adapters_alike import AEC, COMMANDS, KINDS, MACRO, SKILLS, Parallel, Single, finish
from users import Chaser, Coin

import keepaway
from keepaway import InputError

each_kind = pytest.mark.parametrize("kind", KINDS)
each_level = pytest.mark.parametrize(
    "options", [MACRO, SKILLS, COMMANDS], ids=["macro", "skills", "commands"]
)


@each_level
@pytest.mark.parametrize("kind", KINDS[1:])
def test_all_give_the_same_episode(kind, options):
    first, other = Parallel(**options), kind(**options)
    for seed in (0, 11):
        assert other.reset(seed) == first.reset(seed)
        assert finish(other, "random") == finish(first, "random")


@pytest.mark.parametrize("actions", ["macro", "kicks", "skills", "commands"])
@pytest.mark.parametrize(
    ("scripts", "game"),
    [
        (("hand", "hand"), {}),
        (("random", "press"), {"task": "4v3", "observations": "belief"}),
        (("hand", "hand"), {"task": "5v4", "vision": "cone", "observations": "see"}),
        (("hold", "press"), {"task": "2v3", "observations": "qsr", "vision": "cone_sync", "preset": "v15"}),
        (("hand", "press"), {"vision": "true", "starts": "random_corner"}),
    ],
)
def test_the_scripts_actions_are_public_and_replay_the_episodes_of_run(actions, scripts, game):
    keepers, takers = scripts
    options = game | {"actions": actions, "takers": takers if actions in ("macro", "kicks") else "agent"}
    asked, replayed = Parallel(**options), Parallel(**options)
    lengths = []
    for episode in range(12):
        assert asked.reset(None if episode else 3) == replayed.reset(None if episode else 3)
        lengths.append(0)
        while asked.env.agents:
            advice = asked.env.scripted_actions(keepers, takers)
            np.testing.assert_equal(asked.env.scripted_actions(keepers, takers), advice)
            assert all(action in asked.env.action_space(agent) for agent, action in advice.items())
            step = asked.step(advice)
            assert replayed.step(advice) == step
            lengths[-1] += step.reward
    assert (
        lengths == keepaway.run(keepers=keepers, takers=takers, episodes=12, seed=3, **game).lengths.tolist()
    )


@each_level
def test_asking_the_scripts_changes_nothing(options):
    asked, unasked = Single(**options), Single(**options)
    assert asked.reset(2) == unasked.reset(2)
    asked.env.action_space.seed(0)
    step = None
    for _ in range(150):
        if step and step.ending:
            break
        asked.env.scripted_actions("random", "press")
        action = asked.env.action_space.sample()
        step = asked.step(action)
        assert unasked.step(action) == step


@pytest.mark.parametrize("actions", ["macro", "skills", "commands"])
@pytest.mark.parametrize(("followed", "other"), [("hand", "random"), ("random", "hand")])
def test_advice_that_is_not_followed_leaves_other_advice_alone(actions, followed, other):
    env = Parallel(actions=actions).env
    for seed in range(8):
        env.reset(seed=seed)
        length = 0
        while env.agents:
            env.scripted_actions(other)
            advice = env.scripted_actions(followed)
            env.scripted_actions(other)
            np.testing.assert_equal(env.scripted_actions(followed), advice)
            length += env.step(advice)[1]["keeper_0"]
        assert length == keepaway.run(keepers=followed, episodes=1, seed=seed).lengths[0]


def test_a_pass_that_was_only_advised_is_not_carried_on():
    always, afresh = (Parallel(actions="commands").env for _ in range(2))
    for seed in range(8):
        always.reset(seed=seed)
        afresh.reset(seed=seed)
        while always.agents:
            before = afresh.get_state()
            np.testing.assert_equal(always.scripted_actions("hand"), afresh.scripted_actions("hand"))
            afresh.set_state(before)
            for env in (always, afresh):
                env.step(env.scripted_actions("hold"))


@each_kind
def test_after_a_policy_has_failed_in_mid_step_a_reset_is_needed(kind):
    class Frail(Chaser):
        def act(self, obs, mask, rng):
            return super().act(obs, mask, rng) * fault

    fault, player = 1, kind(takers=Frail(), actions="skills")
    first, advice, fault = player.reset(0), player.env.scripted_actions(), np.nan
    with pytest.raises(InputError, match="the actions of <Frail>"):
        player.step(advice)
    fault = 1
    with pytest.raises(InputError, match=r"call reset\(\) first"):
        player.step(advice)
    assert player.reset(0) == first
    assert finish(player)[-1].terminated


def test_a_state_fits_the_same_options_in_any_order():
    one, other = (
        Single(params=dict(pairs)) for pairs in itertools.permutations([("ball_rand", 0), ("kick_rand", 0)])
    )
    one.reset(0)
    other.env.set_state(one.env.get_state())
    assert finish(other) == finish(one)


@each_kind
@each_level
def test_a_lost_ball_terminates_even_at_the_time_limit(kind, options):
    def last_step(max_cycles):
        player = kind(max_cycles=max_cycles, **options)
        player.reset(1)
        steps = finish(player)
        assert not any(step.terminated or step.truncated for step in steps[:-1])
        return sum(step.reward for step in steps), *steps[-1][2:]

    length, *flags, ending = last_step(10_000)
    assert (flags, ending in ("out", "taken")) == ([True, False], True)
    assert last_step(int(length)) == (length, True, False, ending)
    assert last_step(int(length) - 1) == (length - 1, False, True, "cut_off")


@each_kind
@pytest.mark.parametrize("options", [{"keepers": ["agent", Coin(), "agent"]}, SKILLS, COMMANDS])
def test_copies_and_states_made_after_a_render_play_on_alike(kind, options):
    def next_steps(player):
        steps = []
        while len(steps) < 100:
            steps += finish(player, "random")
            if kind in (Parallel, AEC, Single):
                player.reset(None)
        return steps

    player = kind(render_mode="rgb_array", **options)
    player.reset(8)
    for _ in range(3):
        player.step(player.env.scripted_actions())
    picture, state, fresh = (
        player.env.render(),
        player.env.get_state(),
        kind(render_mode="rgb_array", **options),
    )
    twins = [copy.copy(player) for _ in range(4)]
    clones = (
        copy.copy(player.env),
        copy.deepcopy(player.env),
        pickle.loads(pickle.dumps(player.env)),
        fresh.env,
    )
    fresh.env.set_state(pickle.loads(pickle.dumps(state)))
    expected = next_steps(player)
    for twin, twin.env in zip(twins, clones, strict=True):
        np.testing.assert_equal(twin.env.render(), picture)
        assert next_steps(twin) == expected
    for _ in range(2):
        player.env.set_state(state)
        assert next_steps(player) == expected


def test_an_aec_state_holds_the_actions_of_a_half_played_round():
    player = AEC(**SKILLS)
    player.reset(0)
    player.env.step(3)
    state = player.env.get_state()

    def rest_of_round():
        for _ in range(4):
            player.env.step(4)
        return player.env.state().tolist()

    expected = rest_of_round()
    player.env.set_state(state)
    assert (player.env.agent_selection, rest_of_round()) == ("keeper_1", expected)


@each_kind
def test_a_state_from_another_game_is_refused(kind):
    player, other = kind(), kind(region=25)
    for one in (player, other):
        one.reset(0)
    with pytest.raises(InputError, match="other options"):
        player.env.set_state(other.env.get_state())
    with pytest.raises(InputError, match="takes what get_state gave"):
        player.env.set_state(player.env.state())


def spoiled(actions, spoil):
    if isinstance(actions, dict):
        return {agent: spoil(action) for agent, action in actions.items()}
    return spoil(actions)


def ending_in(value):
    def spoil(action):
        spoilt = np.array(action, float)
        spoilt.flat[-1] = value
        return spoilt

    return spoil


@each_kind
@each_level
def test_bad_actions_are_refused_and_change_nothing(kind, options):
    player, twin = kind(**options), kind(**options)
    assert player.reset(5) == twin.reset(5)
    good = player.env.scripted_actions()
    while kind is AEC and player.env.infos["keeper_0"].get("decides", "keeper_0") != "keeper_0":
        assert player.step(good) == twin.step(good)
        good = player.env.scripted_actions()
    faults = [
        (ending_in(np.nan), "not nan"),
        (ending_in(np.inf), "not inf"),
        (lambda action: np.stack([action, action]), r"not of shape \(2,"),
        (lambda action: None, "not None"),
        (lambda action: "hold", "not 'hold'"),
        (lambda action: [1, [2]], r"not \[1, \[2\]\]"),
    ]
    if options is not COMMANDS:
        faults += [
            (ending_in(value), rf"whole number.* from 0 to \d+, not {value}") for value in (-1, 0.5, 99)
        ]
    for spoil, cause in faults:
        with pytest.raises(InputError, match=cause):
            player.step(spoiled(good, spoil))
    assert finish(player) == finish(twin)


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ({"keeper_0": 0}, "keeper_1 must act"),
        ([0, 0, 0], "takes a dict of actions"),
        (dict.fromkeys(["keeper_0", "keeper_1", "keeper_2", "taker_0"], 0), "unknown agent 'taker_0'"),
        ({"keeper_0": 0, "keeper_1": 0, "keeper_2": 99}, "the action of keeper_2 must be"),
    ],
)
def test_a_missing_or_wrong_agent_is_named(actions, cause):
    player = Parallel(actions="skills")
    player.reset(0)
    before = player.env.get_state()
    with pytest.raises(InputError, match=cause):
        player.env.step(actions)
    assert player.env.get_state() == before


@each_kind
def test_nothing_is_played_before_a_reset(kind):
    env = kind(render_mode="rgb_array").env
    for call in (lambda: env.step(0), env.state, env.render, env.get_state, env.scripted_actions):
        with pytest.raises(InputError, match=r"call reset\(\) first"):
            call()


@pytest.mark.parametrize("kind", [Parallel, Single])
def test_nothing_is_played_after_the_end(kind):
    player = kind()
    player.reset(0)
    finish(player)
    with pytest.raises(InputError, match=r"call reset\(\) first"):
        player.step(player.env.scripted_actions())


@each_kind
def test_an_episode_with_no_decision_ends_on_its_first_step(kind):
    player = kind(max_cycles=1, vision="cone")
    player.reset(0)
    assert [step[1:] for step in finish(player)] == [(1, False, True, "cut_off")]


@each_kind
def test_takers_pay_for_every_cycle(kind):
    player = kind(keepers="hand", takers="agent", actions="skills")
    player.reset(6)
    assert sum(step.reward for step in finish(player)) == -keepaway.run(episodes=1, seed=6).lengths[0]
