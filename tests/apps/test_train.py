"""Training as a user meets it: any start, its files, stopping and going on."""

import json
import pickle
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from logs import FOLDER
from matplotlib.image import imread
from stable_baselines3 import PPO
from users import Chaser, Hand

from keepaway import InputError, info, run, score, train
from keepaway.apps import coaching
from keepaway.envs.sb3 import make_vec_env

SMALL = {"worlds": 16, "n_steps": 8, "minibatches": 2, "lesson_steps": 2000, "units": 16}
METHODS = {
    "ppo": {"settings": SMALL, "steps": 384},
    "sarsa": {"method": "sarsa", "hours": 2},
    "search": {"method": "search", "settings": {"population": 4, "episodes": 3}, "steps": 4000},
}


@pytest.fixture(autouse=True)
def _small_evaluations(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(coaching, "_MOST_CYCLES_EVALUATED", 3000)
    monkeypatch.setattr("keepaway.apps.teachers._WATCHED_EPISODES", 20)


def length_of(policy, **game):
    return run(keepers=policy, episodes=1500, seed=77, **game).mean_length


def test_ppo_from_a_clone_never_collapses_and_soon_doubles_it(hand_clone):
    usual, lengths = length_of(hand_clone), []
    training = train(hand_clone, steps=0)
    for _ in range(8):
        lengths.append(length_of(training.latest()))
        training.model.learn(1, reset_num_timesteps=False)
    assert min(lengths) > 0.85 * usual
    assert length_of(training.latest()) > 1.6 * length_of("hand")


@pytest.mark.parametrize("method", METHODS)
def test_one_seed_gives_one_policy_on_any_threads(method):
    state = np.random.get_state()[1].copy()  # noqa: NPY002
    one, again, other = (
        train("hand", seed=seed, threads=threads, **METHODS[method])
        for seed, threads in ((1, 1), (1, 2), (2, 1))
    )
    assert one.content == again.content
    assert [point.mean_length for point in one.curve] == [point.mean_length for point in again.curve]
    assert one.length != other.length
    assert (np.random.get_state()[1] == state).all()  # noqa: NPY002


@pytest.mark.parametrize("method", METHODS)
def test_it_writes_a_policy_a_checkpoint_and_a_plot(method, tmp_path, hand_trace):
    training = train("hand", output="a $x^$.npz", **METHODS[method])
    assert {path.name for path in tmp_path.iterdir()} == {
        f"a $x^$.{end}" for end in ("npz", "checkpoint", "png")
    }
    assert imread("a $x^$.png").std() > 0.02
    facts = info("a $x^$.npz")
    assert (facts["hash"], facts["method"], facts["start"], facts["compiled"]) == (
        training.digest,
        method,
        ["hand"],
        True,
    )
    assert (
        length_of("a $x^$.npz") == length_of(training) == length_of(pickle.loads(pickle.dumps(training))) > 60
    )
    assert json.loads(json.dumps(pickle.loads(pickle.dumps(training)).summary()))["curve"][0]["steps"] == 0
    assert 0.5 < score(training, hand_trace).accuracy <= 1
    with pytest.raises(InputError, match="exists already"):
        train("hand", output="a $x^$.npz", **METHODS[method])


class Blind(Chaser):
    observations = "see"

    def act(self, obs, mask, rng):
        return rng.uniform(-1, 1, (len(obs), 9))


class Counting(Hand):
    def reset(self, rows):
        pass


@pytest.mark.parametrize("actions", ["kicks", "skills", "commands"])
@pytest.mark.parametrize("start", ["random", "learned", "trace", "clone", Counting, Hand()])
def test_any_start_serves_any_level(start, actions, hand_trace, hand_clone):
    start = {"trace": hand_trace, "clone": hand_clone}.get(start, start)
    training = train(start, method="ppo", actions=actions, steps=1, settings=SMALL, max_cycles=120)
    assert (training.actions, len(training.curve)) == (actions, 2)
    assert training.summary()["lesson_steps"] >= 2000


def test_a_log_is_a_start_and_brings_its_game():
    training = train(FOLDER / "3v2.rcg.gz", method="search", steps=0)
    assert training.summary()["lesson_steps"] > 0
    assert training.length.mean > 40


@pytest.mark.parametrize("jump", ["distil", "dagger"])
def test_the_network_starts_about_as_good_as_its_teacher(jump):
    assert length_of(train("hand", actions="macro", jump=jump, steps=0)) > 0.9 * length_of("hand")


@pytest.mark.parametrize("method", ["ppo", "search"])
def test_takers_start_from_a_taker(method):
    settings = {"lesson_steps": 40_000, "units": 64} if method == "ppo" else {}
    training = train("press", method=method, steps=0, settings=settings)
    assert training.summary()["team"] == "takers"
    assert run(takers=training, episodes=300).mean_length < 85  # `hand` takers need 112.


def test_takers_learn_to_end_episodes_sooner():
    settings = {"population": 12, "episodes": 15, "sigma": 2}
    training = train("hand", team="takers", method="search", steps=100_000, settings=settings)
    assert run(takers=training, episodes=500).mean_length < 90


def test_one_keeper_can_learn_beside_scripts():
    training = train("hand", keepers=["hold", "agent", "hand"], **METHODS["sarsa"])
    assert training.teacher_length.mean < 50


@pytest.mark.parametrize("method", METHODS)
def test_a_trained_policy_goes_on_by_its_own_method_from_its_own_weights(method):
    first = train("hand", **METHODS[method])
    second = train(first, steps=0, settings=METHODS[method].get("settings"))
    assert second.origin["method"] == method
    lengths = [run(keepers=each, episodes=50).lengths for each in (first, second)]
    assert np.mean(lengths[0] == lengths[1]) > 0.9


def test_a_learner_that_falls_far_short_of_its_teacher_says_so(caplog):
    train("learned", method="sarsa", steps=0)
    assert "cannot copy all that this teacher does" in caplog.text


def test_no_policy_that_plays_is_written_over(hand_clone, tmp_path):
    (tmp_path / "mine.npz").write_bytes(hand_clone.read_bytes())
    for starts, team in ((["mine.npz"], "agent"), ([], ["agent", "./mine.npz", "hand"])):
        with pytest.raises(InputError, match="would be lost"):
            train(*starts, keepers=team, output="mine.npz", overwrite=True, method="sarsa")
    train(keepers=["agent", "mine.npz", "hand"], output="a.npz", method="sarsa", steps=5)
    (tmp_path / "a.npz").replace("mine.npz")
    with pytest.raises(InputError, match=r"mine\.npz has changed"):
        train(output="a.npz", resume=True, steps=50)
    (tmp_path / "a.npz").write_bytes(hand_clone.read_bytes())
    with pytest.raises(InputError, match=r"a\.npz exists already"):
        train(output="a.npz", resume=True, steps=50)


def test_the_model_is_a_plain_ppo_that_goes_on_in_a_plain_environment():
    training = train("hand", settings=SMALL, steps=256)
    training.model.save("model.zip")
    env = make_vec_env(4, **training.env_options)
    model, observations = PPO.load("model.zip", env), env.reset()
    np.testing.assert_array_equal(
        model.predict(observations, deterministic=True)[0], training.latest()(observations)
    )
    assert model.learn(64).num_timesteps >= 64
    assert training.model.lr_schedule(0.5) == training.model.learning_rate
    with pytest.raises(AttributeError, match="only ppo has a model"):
        train(**METHODS["sarsa"]).model  # noqa: B018


def stop_after(calls):
    counted = iter(range(1, 1000))

    def progress(stage, share):
        if stage.startswith("Training") and next(counted) == calls:
            raise KeyboardInterrupt

    return progress


@pytest.mark.parametrize("method", METHODS)
def test_a_stopped_run_goes_on_from_its_checkpoint(method, hand_clone, tmp_path):
    start = tmp_path / "start.npz"
    start.write_bytes(hand_clone.read_bytes())
    whole = train(start, **METHODS[method])
    with pytest.raises(KeyboardInterrupt):
        train(start, output="a.npz", progress=stop_after(1), **METHODS[method])
    assert imread("a.png").std() > 0.02
    assert length_of("a.npz") > 60
    start.unlink()
    resumed = train(output="a.npz", resume=True)
    assert [point.steps for point in resumed.curve] == [point.steps for point in whole.curve]
    # PPO's worlds begin new episodes.
    same = 2 if method == "ppo" else None
    assert [point.mean_length for point in resumed.curve[:same]] == [
        point.mean_length for point in whole.curve[:same]
    ]
    assert resumed.curve[-1].mean_length > 40


def test_resuming_checks_what_it_is_given(tmp_path, caplog):
    with pytest.raises(InputError, match=r"cannot resume a\.checkpoint: there is no file"):
        train(output="a.npz", resume=True)
    train("hand", output="a.npz", **METHODS["sarsa"])
    train("hand", output="a.npz", resume=True, **METHODS["sarsa"])
    assert "has had its budget" in caplog.text
    assert train(output="a.npz", resume=True, hours=3).curve[-1].hours == pytest.approx(3, abs=0.05)
    for change in ({"seed": 1}, {"takers": "press"}, {"settings": {"alpha": 0.5}}):
        with pytest.raises(InputError, match=f"it has the {next(iter(change))}"):
            train(output="a.npz", resume=True, **change)
    policy, checkpoint = (tmp_path / "a.npz").read_bytes(), tmp_path / "a.checkpoint"
    checkpoint.write_bytes(checkpoint.read_bytes()[:-200])
    with pytest.raises(InputError, match="cannot resume"):
        train(output="a.npz", resume=True, hours=4)
    assert (tmp_path / "a.npz").read_bytes() == policy


def test_resuming_replaces_no_picture_but_its_own(tmp_path):
    (tmp_path / "a.png").write_bytes(b"mine")
    train(output="a.npz", plot="curve.png", method="sarsa", steps=5)
    with pytest.raises(InputError, match=r"a\.png exists already"):
        train(output="a.npz", resume=True, steps=50)
    train(output="a.npz", plot="curve.png", resume=True, steps=50)
    assert (tmp_path / "a.png").read_bytes() == b"mine"


def test_a_checkpoint_gets_no_file_of_python_run(tmp_path):
    (tmp_path / "mine.py").write_text("from users import Chaser\n")
    train(output="a.npz", takers="mine.py:Chaser", method="sarsa", steps=5, max_cycles=30)
    with pytest.raises(InputError, match="give its takers again"):
        train(output="a.npz", resume=True, steps=50)
    assert train(output="a.npz", resume=True, steps=50, takers="mine.py:Chaser").curve[-1].steps >= 50


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_leaves_its_best_policy(stop, tmp_path):
    line = [sys.executable, "-m", "keepaway", "train", "--method", "sarsa", "--from", "hand", "-o", "a.npz"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
        next(each for each in process.stderr if each.startswith("Training"))
        time.sleep(0.2)
        process.send_signal(stop)
        rest = process.stderr.read()
    assert ("keepaway train --resume -o a.npz" in rest) == (stop == signal.SIGINT)
    assert "Traceback" not in rest
    assert length_of("a.npz") > 80
    assert train(output="a.npz", resume=True, hours=6).curve[-1].hours >= 6


def test_tensorboard_gets_the_curve():
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    training = train("hand", tensorboard="logs", **METHODS["ppo"])
    events = EventAccumulator("logs").Reload()
    assert [event.step for event in events.Tensors("mean_length/policy")] == [
        point.steps for point in training.curve
    ]
    assert "train/value_loss" in events.Tags()["tensors"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"task": "4v3"}, "learned for the task 3v2, and cannot play 4v3"),
        ({"team": "takers"}, "learned for keepers, and cannot play a taker"),
        ({"method": "dqn"}, "unknown method"),
        ({"minutes": 1, "steps": 1}, "give one budget"),
        ({"minutes": float("nan")}, "minutes must be a number"),
        ({"steps": -1}, "steps must be a whole number"),
        ({"settings": {"unit": 3}}, "unknown setting 'unit'; choose from worlds"),
        ({"settings": {"units": 1e9}}, "units must be a whole number from 1 to 512"),
        ({"settings": {"worlds": 16_384, "n_steps": 4096}}, "at most"),
        ({"settings": {"gamma": 0.99}}, "gamma must be 1 under kicks"),
        ({"method": "sarsa", "jump": "guide"}, "jump is how ppo starts"),
        ({"method": "sarsa", "actions": "skills"}, "sarsa always goes from features to macro"),
        ({"observations": "see"}, "unknown observations for training"),
        ({"keepers": "hand"}, "'agent' marks the slots that learn"),
        ({"plot": "curve.bmp"}, "png"),
        ({"output": "better"}, r"must end in \.npz"),
        ({"output": "no/where.npz"}, "there is no folder"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_is_refused_before_any_work(options, message, hand_clone, tmp_path):
    with pytest.raises(InputError, match=message):
        train(hand_clone, **{"output": "a.npz", "progress": stop_at_once} | options)
    assert not [*tmp_path.iterdir()]


def stop_at_once(stage, share):
    raise AssertionError(stage)


def test_starts_that_cannot_serve_are_named(hand_trace):
    for starts, options, message in [
        (["nobody"], {}, "there is no trace or log nobody"),
        (["hand", hand_trace], {}, "one policy, or else"),
        ([hand_trace], {"task": "5v4"}, "is of the task 3v2, and not 5v4"),
        (["hold"], {"team": "takers"}, "unknown policy 'hold'"),
        ([Hand], {"team": "takers"}, "a taker needs skills or commands"),
        ([Blind], {"vision": "true"}, "nothing is sensed"),
        (["press"], {"method": "sarsa"}, "train takers by ppo or search"),
    ]:
        with pytest.raises(InputError, match=message):
            train(*starts, progress=stop_at_once, **options)


def test_only_ppo_needs_the_extra_and_no_policy_does(tmp_path):
    train("hand", output="network.npz", **METHODS["ppo"])
    program = """
import sys
class Without:
    def find_spec(name, *_):
        if name in ("torch", "stable_baselines3", "tensorboard"):
            raise ModuleNotFoundError(name=name)
sys.meta_path.insert(0, Without)
from keepaway.cli.commands import dispatch
sarsa = "train --method sarsa --steps 9 -o"
lines = "run --keepers network.npz", "train -o a.npz", f"{sarsa} b.npz --tensorboard t", f"{sarsa} c.npz"
print(*(dispatch(line.split()) for line in lines))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stdout.split()[-4:] == ["0", "2", "2", "0"]
    assert done.stderr.count('run pip install ".[train]"') == 2
    assert {path.stem for path in tmp_path.iterdir()} == {"network", "c"}
