import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import users
from adapters_alike import ID, Parallel, finish
from scipy import stats
from users import Chaser, Coin, Hand

import keepaway
from keepaway import InputError
from keepaway.cli.commands import dispatch
from keepaway.envs import keepaway_v0
from keepaway.policies import load_policy
from keepaway.policies.row_generator import RowGenerator


def lengths(**arguments):
    return keepaway.run(**{"episodes": 60, "seed": 1} | arguments).lengths.tolist()


@pytest.mark.parametrize(
    "keepers", [Hand(), Hand, ["hand", Hand(), Hand()], f"{users.__file__}:Hand", load_policy("hand")]
)
def test_the_same_rule_plays_the_same_episodes_however_it_is_given(keepers):
    assert lengths(keepers=keepers) == lengths(keepers="hand")


def test_one_call_answers_for_all_worlds():
    class Counted(Chaser):
        def act(self, obs, mask, rng):
            rows.append(len(obs))
            return super().act(obs, mask, rng)

    rows = []
    result = keepaway.run(takers=Counted(), episodes=50)
    assert (rows[0], sum(rows), len(rows)) == (100, 2 * result.cycles, result.lengths.max())


def test_a_policys_chance_does_not_depend_on_the_batch():
    game = {"keepers": Coin(), "takers": [Chaser(), "press"]}
    expected = lengths(**game)
    assert lengths(**game, batch_size=7, threads=2) == expected != lengths(**game, seed=2)
    assert lengths(**game, episodes=9) == expected[:9]
    assert np.mean(lengths(keepers=Coin(), episodes=3000)) == pytest.approx(50.5, abs=1.5)


def test_slots_mix_the_caller_objects_and_scripts_at_their_own_levels():
    player = Parallel(keepers=["agent", Coin(), "hold"], takers=[Chaser(), "agent"], actions="skills")
    player.reset(1)
    expected = lengths(keepers=["hand", Coin(), "hold"], takers=[Chaser(), "hand"], episodes=1)
    assert [sum(step.reward for step in finish(player))] == expected


@pytest.mark.parametrize(
    ("draw", "law"),
    [
        (lambda rng, n: rng.random((n, 2))[:, 1], stats.uniform()),
        (lambda rng, n: rng.uniform(np.full(n, -1), 3), stats.uniform(-1, 4)),
        (lambda rng, n: rng.random(n, np.float32), stats.uniform()),
        (lambda rng, n: rng.normal(2, 3, n), stats.norm(2, 3)),
        (lambda rng, n: rng.standard_normal(n), stats.norm()),
        (lambda rng, n: rng.gumbel(size=n), stats.gumbel_r()),
        (lambda rng, n: rng.integers(2, 5, n) + rng.random(n), stats.uniform(2, 3)),
        (lambda rng, n: rng.choice(3, n) + rng.random(n), stats.uniform(0, 3)),
        (lambda rng, n: rng.choice([0, 1], n, p=[0.5, 0.5]) + rng.random(n), stats.uniform(0, 2)),
    ],
)
def test_each_row_draws_from_its_own_stream_by_the_right_law(draw, law):
    keys = np.random.default_rng(0).integers(2**63, size=4000).astype(np.uint64)
    draws = draw(RowGenerator().keyed(keys), 4000)
    assert stats.kstest(draws, law.cdf).pvalue > 0.01
    assert draw(RowGenerator().keyed(keys[5:9]), 4).tolist() == draws[5:9].tolist()


def test_other_draws_are_repeatable_and_fair():
    class Looping(Coin):
        def act(self, obs, mask, rng):
            return [rng.choice(np.flatnonzero(row)) for row in mask]

    expected = lengths(keepers=Looping(), episodes=1000)
    assert lengths(keepers=Looping(), episodes=1000, threads=2) == expected
    assert np.mean(expected) == pytest.approx(50.5, abs=2)


class Clock:
    """Stands still, and counts by position the cycles of each row's episode."""

    observations, actions = "features", "commands"

    def __init__(self):
        self.cycles, self.finished = np.zeros(64, int), []

    def reset(self, rows):
        self.finished += [count for count in self.cycles[rows] if count]
        self.cycles[rows] = 0

    def act(self, obs, mask, rng):
        self.cycles[: len(obs)] += 1
        return np.zeros((len(obs), 9))


class NumberedClock(Clock):
    def act(self, obs, mask, rng, rows):
        self.cycles[rows] += 1
        return np.zeros((len(obs), 9))


@pytest.mark.parametrize(
    ("clock", "options"), [(Clock, {"actions": "skills"}), (NumberedClock, {"actions": "macro"})]
)
def test_rows_keep_their_numbers_and_are_reset_with_their_episodes(clock, options):
    takers = clock()
    env = gymnasium.make_vec(ID, 4, takers=["hand", takers], autoreset_mode="SameStep", **options)
    env.reset(seed=0)
    returns, episodes = np.zeros(4), []
    for _ in range(500):
        _, rewards, ended, _, _ = env.step(env.scripted_actions("random"))
        returns += rewards
        episodes += returns[ended].tolist()
        returns[ended] = 0
    env.step(env.scripted_actions())
    assert len(episodes) > 8
    assert sorted(takers.finished[: len(episodes)]) == sorted(episodes)


class Alternating:
    """Passes on every third choice of an episode, counted by position."""

    observations, actions = "features", "macro"

    def __init__(self):
        self.choices = np.zeros(512, int)

    def reset(self, rows):
        self.choices[rows] = 0

    def act(self, obs, mask, rng):
        self.choices[: len(obs)] += 1
        return (self.choices[: len(obs)] % 3 == 0).astype(int)


@pytest.mark.parametrize("takers", ["hand", Chaser()])
def test_a_macro_policy_keeps_its_memory_by_world_in_any_batch(takers):
    env, expected = gymnasium.make(ID, takers=takers), []
    for episode in range(20):
        env.reset(seed=None if episode else 1)
        steps = []
        while not (steps and steps[-1][2]):
            steps.append(env.step(int(len(steps) % 3 == 2)))
        expected.append(sum(step[1] for step in steps))
    for batch_size in (1, 7, 512):
        assert lengths(keepers=Alternating, takers=takers, episodes=20, batch_size=batch_size) == expected


def test_files_in_two_folders_each_get_their_own_neighbours(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    for choice in (0, 1):
        folder = tmp_path / str(choice)
        folder.mkdir()
        for module in ("early_config", "late_config"):
            (folder / f"{module}.py").write_text(f"CHOICE = {choice}")
        (folder / "policy.py").write_text(
            "import early_config\n"
            "class P:\n"
            "    observations, actions = 'features', 'macro'\n"
            "    def act(self, obs, mask, rng):\n"
            "        import late_config\n"
            "        return [early_config.CHOICE + late_config.CHOICE] * len(obs)\n"
        )
    files = [f"{tmp_path}/{choice}/policy.py:P" for choice in (0, 1, 0)]
    results = keepaway.compare(*files, episodes=60, seed=1).results
    expected = [lengths(keepers=policy(act=lambda _, obs, *rest, k=k: [k] * len(obs))) for k in (0, 2, 0)]
    assert [result.lengths.tolist() for result in results] == expected


def test_a_loaded_policy_is_told_whose_rows_it_gets():
    loaded = load_policy(Path(f"{__file__}:NumberedClock"))
    loaded.user.player.cycles[:] = 9
    for rows in ([2, 5], [5]):
        loaded(np.zeros((len(rows), 13)), rows=rows)
    assert loaded.user.player.cycles[[0, 2, 5]].tolist() == [9, 1, 2]


def test_memory_by_position_is_refused_where_worlds_fall_out_of_step():
    with pytest.raises(InputError, match="fourth argument, `rows`"):
        gymnasium.make_vec(ID, 2, takers=Clock())


def policy(**attributes):
    return type("Mine", (Coin,), attributes)()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"keepers": object()}, r"<object> is not a policy: it needs a method act\(obs"),
        ({"keepers": type("Bare", (), {"act": Coin.act})}, "needs an attribute `observations`"),
        ({"keepers": policy(actions="moves")}, "'moves'; choose from macro, kicks, skills, commands"),
        ({"keepers": policy(observations="see"), "vision": "true"}, "nothing is sensed"),
        ({"keepers": policy(act=lambda self, obs: 0)}, "must take obs, mask, rng"),
        ({"keepers": type("Needy", (Coin,), {"__init__": lambda self, x: 0})}, "made without arguments"),
        ({"keepers": "<Mine>"}, "cannot be made again"),
        ({"takers": Coin()}, "a taker needs skills or commands"),
        ({"takers": "random"}, "unknown taker policy 'random'"),
        ({"keepers": load_policy("press")}, "unknown keeper policy 'press'"),
        ({"keepers": "nowhere.py:Mine"}, "there is no file nowhere.py"),
        ({"keepers": users.__file__}, "name the policy's class too"),
        ({"keepers": f"{users.__file__}:Foot"}, "its policies are: Hand, Coin, Chaser"),
        ({"keepers": policy(act=lambda *_: 0)}, r"actions of <Mine> must be of shape \(\d+,\)"),
        ({"keepers": policy(act=lambda _, obs, *rest: obs[:, 0] * np.nan)}, "from 0 to 2, not nan at"),
    ],
)
def test_a_faulty_policy_gets_one_line_with_the_cause(options, cause):
    with pytest.raises(InputError, match=cause) as error:
        lengths(**options)
    assert "\n" not in str(error.value)


def test_a_file_is_played_hashed_and_repeated_on_the_command_line(tmp_path, capsys):
    def report(*arguments):
        assert dispatch(["run", "--json", *arguments]) == 0
        return json.loads(capsys.readouterr().out)

    file = tmp_path / "my keepers.py"
    file.write_text(Path(users.__file__).read_text(), encoding="utf-8-sig", newline="\r\n")
    first = report("--keepers", f"hand,{file}:Coin,{file}:Hand", "--takers", "press", "--episodes", "40")
    assert first["cycles"] == sum(
        lengths(keepers=["hand", Coin(), Hand()], takers="press", episodes=40, seed=0)
    )
    assert len(set(first["policy_hashes"].values())) == 4
    (tmp_path / "first.json").write_text(json.dumps(first))
    assert report("--config", str(tmp_path / "first.json"))["cycles"] == first["cycles"]
    file.write_bytes(file.read_bytes().replace(b"5.001", b"3.001"))
    edited = report("--config", str(tmp_path / "first.json"))
    assert (edited["cycles"], edited["policy_hashes"]) != (first["cycles"], first["policy_hashes"])


def test_an_environment_with_a_policy_from_a_file_plays_on_in_another_process(tmp_path):
    file = Path(shutil.copy(users.__file__, tmp_path / "mine.py"))
    player = Parallel(keepers=["agent", f"{file}:Coin", "hand"], actions="commands")
    player.reset(3)
    (tmp_path / "env").write_bytes(pickle.dumps(player.env))
    file.write_text(file.read_text() + "# An edit.")
    code = (
        "import pickle; env = pickle.load(open('env', 'rb'))\n"
        "while env.agents: env.step(env.scripted_actions())\n"
        "print(env.state().tolist())"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    finish(player)
    assert json.loads(done.stdout) == player.env.state().tolist()


def own_loop(policy, episodes):
    env, returns = keepaway_v0.parallel_env(**policy.env_options), []
    for episode in range(episodes):
        observations, _ = env.reset(seed=None if episode else 1)
        returns.append(0)
        while env.agents:
            observations, rewards, *_ = env.step({agent: policy(observations[agent]) for agent in env.agents})
            returns[-1] += abs(rewards[env.possible_agents[0]])
    return returns


@pytest.mark.parametrize(
    ("name", "game"),
    [("hand", {}), ("hold", {}), ("hand", {"task": "5v1", "region": 12}), (f"{users.__file__}:Hand", {})],
)
def test_a_loaded_keeper_works_in_a_users_own_loop(name, game):
    assert own_loop(load_policy(name, **game), 10) == lengths(keepers=name, episodes=10, **game)


def test_loaded_chance_and_takers_work_in_a_users_own_loop():
    assert own_loop(load_policy("random", seed=1), 5) == own_loop(load_policy("random", seed=1), 5)
    assert np.mean(own_loop(load_policy("random", seed=1), 200)) == pytest.approx(50.5, rel=0.1)
    for name in ("hand", "press"):
        expected = np.mean(lengths(takers=name, episodes=100))
        assert np.mean(own_loop(load_policy(name, role="taker"), 100)) == pytest.approx(expected, rel=0.1)
    assert len(set(own_loop(load_policy(f"{users.__file__}:Coin", seed=0), 5))) > 1


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: load_policy("clever"), "choose from hand, hold, random, press"),
        (lambda: load_policy("hand")({"keeper_0": np.zeros(13)}), "one agent's observation"),
        (lambda: load_policy("hand", vision="cone"), "unknown option 'vision'"),
        (lambda: load_policy("hand")(np.zeros(14)), "cannot read an observation of 14 values"),
        (lambda: load_policy("press")(np.zeros(13)), "cannot read an observation of 13 values"),
        (lambda: load_policy("hand")(np.full(13, np.nan)), "all finite"),
    ],
)
def test_misuse_of_a_loaded_policy_is_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


@pytest.mark.parametrize(
    "game", [{}, {"task": "4v3"}, {"task": "5v4"}, {"keepers": "random"}, {"vision": "cone"}]
)
def test_press_takes_the_ball_sooner_than_hand(game):
    assert np.mean(lengths(takers="press", episodes=1000, **game)) < 0.9 * np.mean(
        lengths(episodes=1000, **game)
    )
