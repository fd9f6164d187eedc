"""Each part of training, on a task whose answer is known."""

import numpy as np
import pytest
from users import Hand

import keepaway
from keepaway.envs import keepaway_v0
from keepaway.envs.sb3 import make_vec_env
from keepaway.learning.training import sarsa
from keepaway.learning.training.course import Course
from keepaway.learning.training.lessons import Classroom, Lessons
from keepaway.learning.training.sparring import with_sparring
from keepaway.policies import load_policy
from keepaway.policies.learned.trained.tiles import TILINGS

# The takers cannot move, so holding keeps the ball for ever. The only pass leaves the region.
TRAP = {
    "task": "2v1",
    "vision": "true",
    "params": {"dash_power_rate": 1e-4},
    "starts": {"ball": (0, 0), "keeper_0": (-0.5, 0, 0), "keeper_1": (14, 0, 180), "taker_0": (-8, 8, 0)},
    "max_cycles": 40,
}
TINY_PPO = {"worlds": 32, "n_steps": 16, "minibatches": 2, "lesson_steps": 2000, "units": 16, "sparring": 0}


class Passer:
    observations, actions = "features", "macro"

    def act(self, obs, mask, rng):
        return np.ones(len(obs), int)


class Still:
    observations, actions = "belief", "commands"

    def act(self, obs, mask, rng):
        return np.zeros((len(obs), 9))


@pytest.fixture(autouse=True)
def _small_evaluations(monkeypatch):
    monkeypatch.setattr("keepaway.apps.coaching._MOST_CYCLES_EVALUATED", 1000)


def course_of(**options):
    return Course({"keepers": "agent"} | options, 0, 1, keepaway.run)


@pytest.mark.parametrize(
    ("options", "without_learning"),
    [
        (
            {
                "actions": "macro",
                "steps": 12_000,
                "settings": TINY_PPO | {"doubt": 0.5, "learning_rate": 0.01},
            },
            {"learning_rate": 0},
        ),
        (
            {
                "method": "search",
                "steps": 8_000,
                "settings": {"population": 8, "episodes": 2, "sigma": 4, "sparring": 0},
            },
            {"sigma": 1e-6},
        ),
    ],
    ids=["ppo", "search"],
)
def test_a_learner_finds_that_its_teacher_should_have_held(options, without_learning):
    learned = keepaway.train(Passer(), **options, **TRAP)
    assert learned.teacher_length.mean < 15
    assert learned.curve[0].mean_length < 15
    assert learned.length.mean == 40
    control = options | {"settings": options["settings"] | without_learning}
    assert keepaway.train(Passer(), **control, **TRAP).length.mean < 15


@pytest.mark.parametrize(("alpha", "shortest", "longest"), [(0.125, 30, 40), (0, 0, 15)])
def test_sarsa_learns_to_hold_and_not_with_no_step(alpha, shortest, longest):
    curve = keepaway.train(method="sarsa", hours=2, settings={"alpha": alpha}, **TRAP).curve
    assert shortest < curve[-1].practice_length <= longest


def test_sarsa_from_a_teacher_is_hours_ahead():
    taught, untaught = (keepaway.train(*start, method="sarsa", hours=1).curve for start in (["hand"], []))
    assert taught[-1].practice_length > 85 > 65 > untaught[-1].practice_length


def test_sarsa_follows_the_real_learners_curve():
    """rcssserver's tool chain gave these, in bins of two simulated hours."""
    curve = keepaway.train(method="sarsa", hours=10).curve
    practice = np.array([point.practice_length for point in curve[1:]]).reshape(5, 2).mean(axis=1)
    np.testing.assert_allclose(practice, [57.7, 68.0, 75.1, 79.5, 85.1], rtol=0.15)


@pytest.mark.parametrize("trace_decay", [0.0, 0.8])
def test_sarsas_weights_are_those_of_the_textbook(trace_decay):
    """With no exploration and values that never tie, an environment can replay its choices."""
    course = course_of(max_cycles=150)
    learner = sarsa.Sarsa(course, sarsa.SarsaSettings(epsilon=0.0, trace_decay=trace_decay))
    learner.start_from(load_policy("hand"))
    steps, weights = (
        learner._blank.steps,
        [learner._tiles_of(each).weights.astype(float) for each in learner._coders],
    )
    learner.practise(lambda: learner.finished / 6)

    env, endings = keepaway_v0.parallel_env(max_cycles=150), set()
    starts = np.cumsum([0, *steps[:-1] + TILINGS])
    for episode in range(6):
        shown, infos = env.reset(seed=course.seed_for(sarsa.PRACTICE), options={"episode": episode})
        last, traces = {}, np.zeros((3, *weights[0].shape))

        def learn(number, later, last=last, traces=traces):
            if number in last:
                time, value = last[number]
                error = env._session.batch.worlds["time"][0] - time + later - value
                weights[number] += 0.125 / (13 * TILINGS) * error * traces[number]

        while env.agents:
            agent = infos["keeper_0"]["decides"]
            number = int(agent[-1])
            tiles = (
                (starts + (shown[agent].astype(float) * steps).astype(int))[:, None] + np.arange(TILINGS)
            ).ravel()
            values = weights[number][:, tiles].sum(axis=1)
            choice = values.argmax()
            learn(number, values[choice])
            traces[number] *= trace_decay * (traces[number] * trace_decay >= 0.01)
            traces[number][:, tiles], traces[number][choice, tiles] = 0, 1
            last[number] = env._session.batch.worlds["time"][0], weights[number][choice, tiles].sum()
            shown, _, terminated, _, infos = env.step(dict.fromkeys(env.agents, choice))
        endings.add(terminated["keeper_0"])
        for number in range(3 * terminated["keeper_0"]):
            learn(number, 0.0)
    assert endings == {True, False}
    for coder, expected in zip(learner._coders, weights, strict=True):
        np.testing.assert_allclose(learner._tiles_of(coder).weights, expected, atol=1e-4)


def test_returns_count_cycles_and_go_on_past_a_time_out():
    rewards = np.array([[1.0], [7.0], [2.0], [3.0], [4.0]], np.float32)
    terminated, ended = np.array([[0, 1, 0, 0, 0], [0, 1, 0, 1, 0]], bool)[:, :, None]
    lessons = Lessons(None, None, None, None, rewards, None, terminated, ended)
    assert lessons.returns(np.full(5, 100.0), 1.0, 1.0).tolist() == [8, 7, 105, 103, 104]
    assert lessons.returns(np.full(5, 100.0), 1.0, 0.0).tolist() == [101, 7, 102, 103, 104]


def first_value(training, **game):
    env = make_vec_env(64, seed=1, actions=training.actions, **game)
    observations, _ = training.model.policy.obs_to_tensor(env.reset())
    return training.model.policy.predict_values(observations).mean().item()


def test_the_critic_knows_the_cycles_that_a_long_step_takes():
    """One pass is the whole episode."""
    settings = TINY_PPO | {"doubt": 0, "lesson_steps": 8000}
    training = keepaway.train(Passer(), actions="macro", steps=2000, settings=settings, **TRAP)
    assert first_value(training, **TRAP) == pytest.approx(training.length.mean, abs=1.5)


def test_the_critic_takes_no_time_out_for_a_lost_ball():
    """With gamma 0.9, holding for ever is worth 10. Were time-outs endings, it would be worth under 3."""
    game = TRAP | {"max_cycles": 3, "keepers": ["agent", Still()], "takers": Still()}
    settings = TINY_PPO | {"doubt": 0, "gamma": 0.9, "ent_coef": 0}
    training = keepaway.train(
        "hold", actions="skills", observations="features", steps=10_000, settings=settings, **game
    )
    assert first_value(training, **game) == pytest.approx(10, abs=1.5)


@pytest.mark.parametrize("actions", ["macro", "kicks", "skills", "commands"])
def test_a_tutors_advice_plays_as_its_teacher_does_at_each_level(actions):
    lessons = Classroom(course_of(actions=actions), load_policy("hand")).give(
        150_000 if actions in ("skills", "commands") else 30_000
    )
    assert 90 < lessons.rewards.sum() / lessons.ended.sum() < 150


def test_a_taker_who_sends_commands_is_read_as_skills(hand_trace):
    clone, course = (
        keepaway.imitate(hand_trace, team="takers"),
        course_of(keepers="hand", takers="agent", actions="skills"),
    )
    lessons = Classroom(course, clone).give(100_000)
    assert 90 < -lessons.rewards.sum() / lessons.ended.sum() < 170


def test_sparring_takers_are_the_benchmarks_unless_they_mark():
    course, usual = course_of(), keepaway.run(episodes=200).lengths
    never, sometimes = (
        keepaway.run(episodes=200, **with_sparring(course, share)).lengths for share in (1e-9, 0.3)
    )
    assert (never == usual).all()
    assert 0.35 < np.mean(sometimes == usual) < 0.7
    assert with_sparring(course_of(takers="press"), 0.3) == {}


def test_a_guide_plays_the_first_cycles_and_its_steps_are_not_learned_from():
    training = keepaway.train(Hand(), jump="guide", actions="macro", steps=0, settings=TINY_PPO)
    model, env = training.model, training.model.env
    env.horizon = 1e9
    before = [parameter.clone() for parameter in model.policy.action_net.parameters()]
    model.ent_coef = 0
    for _ in range(20):
        env.guided.clear()
        model.learn(1, reset_num_timesteps=False)
    assert all(
        (old == new).all() for old, new in zip(before, model.policy.action_net.parameters(), strict=True)
    )
    assert np.mean([episode["r"] for episode in model.ep_info_buffer]) > 75  # Random keepers last 50.
    env.horizon = 20
    env.guided.clear()
    model.learn(1, reset_num_timesteps=False)
    assert 0 < np.mean(env.guided) < 1
    assert any(
        (old != new).any() for old, new in zip(before, model.policy.action_net.parameters(), strict=True)
    )
