"""What is written reads back the same, to the format's precision."""

import gzip
import os
import re
from itertools import islice
from pathlib import Path

import minari
import numpy as np
import pytest

from keepaway import InputError, convert, run
from keepaway.envs import keepaway_v0
from keepaway.observers import Recorder, load_trace
from keepaway.observers.schema import BALL_PARTS

# Half of the last place that is written, and what 32 bits lose.
PRECISION = dict.fromkeys(BALL_PARTS, 5.2e-5) | {"body": 5.2e-4, "neck": 5.2e-4, "stamina": 0.0055}
PRECISION |= {"effort": 6e-7, "recovery": 6e-7, "capacity": 0.51}
PRECISION |= dict.fromkeys(("events", "argument_1", "argument_2", "turn_neck"), 0)


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("simulated")
    run(
        episodes=8,
        seed=1,
        max_cycles=120,
        vision="true",
        params={"stamina_inc_max": 7.3},
        record=folder / "t",
    )
    convert(folder / "t", folder / "a.rcg")
    return load_trace(folder / "t"), folder / "a.rcg"


@pytest.fixture
def reference():
    if "KEEPAWAY_REFERENCE_DATA" not in os.environ:
        pytest.skip("KEEPAWAY_REFERENCE_DATA does not name the folder of real logs")
    return Path(os.environ["KEEPAWAY_REFERENCE_DATA"])


def episodes_of(trace):
    return [(episode.length, episode.ending) for episode in trace.all_episodes]


def assert_same_play(simulation, log):
    assert episodes_of(log) == episodes_of(simulation)
    played, read = simulation.frames(), log.frames()
    kept = ~played["final"]
    np.testing.assert_allclose(read.ball, played.ball[kept], rtol=0, atol=PRECISION["x"])
    for part, precision in PRECISION.items():
        np.testing.assert_allclose(read.each(part), played.each(part)[kept], rtol=0, atol=precision)
    np.testing.assert_array_equal(read.each("command"), played.each("command")[kept])
    # No counter follows the last frame.
    np.testing.assert_array_equal(read.each("obeyed")[:-1], played.each("obeyed")[kept][:-1])


def assert_same_columns(one, other, names):
    for name in names:
        np.testing.assert_array_equal(other[name], one[name], err_msg=name)


def test_a_simulation_survives_the_trip(simulated):
    trace, log = simulated[0], load_trace(simulated[1])
    assert_same_play(trace, log)
    assert (log.header.notes, log.header.counts["commands"]["agreement"]) == ([], 1)
    assert (log.header.server_params, log.header.player_types) == (
        trace.header.server_params,
        trace.header.player_types,
    )


def test_an_agents_fractions_misses_and_abandoned_episodes_survive_it(tmp_path):
    rng = np.random.default_rng(0)
    with Recorder(
        keepaway_v0.parallel_env(actions="commands", task="11v11", max_cycles=9), tmp_path / "t"
    ) as env:
        for seed, steps in enumerate((9, 4, 9, 2)):
            env.reset(seed=seed)
            for _ in range(steps):
                env.step({agent: rng.uniform(-1, 1, 9) for agent in env.agents})
    convert(tmp_path / "t", tmp_path / "a.rcg.gz")
    log = load_trace(tmp_path / "a.rcg.gz")
    assert episodes_of(log) == [(9, "cut_off"), (4, None), (9, "cut_off"), (2, None)]
    assert_same_play(load_trace(tmp_path / "t"), log)


def test_a_game_log_alone_keeps_its_endings_and_names_what_it_lacks(simulated, tmp_path):
    (tmp_path / "a.rcg").write_bytes(simulated[1].read_bytes())
    (tmp_path / "b.kwy").write_text("1\t0\t5\t5\to\n")
    assert convert(tmp_path / "a.rcg", tmp_path / "b.rcg").written == [str(tmp_path / "b.rcg")]
    log = load_trace(tmp_path / "b.rcg")
    assert episodes_of(log) == episodes_of(simulated[0])
    with pytest.raises(InputError, match=r"commands are in an \.rcl, and there is none beside b\.rcg"):
        log.episodes[0].steps()


def test_a_log_becomes_the_same_log_by_way_of_a_trace(simulated, tmp_path):
    convert(simulated[1], tmp_path / "t")
    assert load_trace(tmp_path / "t").header.as_json() == load_trace(simulated[1]).header.as_json()
    convert(tmp_path / "t", tmp_path / "a.rcg")
    for ending in (".rcg", ".rcl"):
        assert (tmp_path / f"a{ending}").read_bytes() == simulated[1].with_suffix(ending).read_bytes()


def test_a_range_of_a_log_keeps_its_clock(simulated, tmp_path):
    log = load_trace(simulated[1])
    for name in ("a.rcg", "b.kwy"):
        convert(log, tmp_path / name, episodes="2:5")
        assert episodes_of(load_trace(tmp_path / name)) == episodes_of(log)[2:5]
        assert load_trace(tmp_path / name).header.counts["first_cycle"] == log.lengths[:2].sum()
    convert(tmp_path / "b.kwy", tmp_path / "c.kwy")
    assert (tmp_path / "c.kwy").read_text() == (tmp_path / "b.kwy").read_text()
    with pytest.raises(InputError, match=r"a \.kwy has only the episodes' lengths"):
        convert(tmp_path / "b.kwy", tmp_path / "d.rcg")


@pytest.mark.parametrize(
    ("source", "destination"), [("a.rcg", "a.rcg"), ("a.rcl", "a.rcg"), ("a.rcg", "a.rcg.gz")]
)
def test_a_log_is_never_written_over_itself(source, destination, simulated):
    folder = simulated[1].parent
    with pytest.raises(InputError, match="would harm the source"):
        convert(folder / source, folder / destination, episodes=":1", overwrite=True)
    assert len(load_trace(folder / "a.rcl")) == 8


@pytest.mark.parametrize("observations", ["belief", "features"])
def test_a_log_has_the_steps_of_players_who_see_the_truth(observations, simulated):
    for played, logged in zip(simulated[0], load_trace(simulated[1]), strict=True):
        expected, steps = played.steps("commands", observations), logged.steps(observations=observations)
        # The log lacks the final state, so a truncated episode loses the step that leads to it.
        count = played.length - played.truncated
        assert (len(steps), steps.rewards["keeper_0"].sum(), steps.truncated) == (
            count,
            count,
            played.truncated,
        )
        for agent in expected.agents:
            np.testing.assert_array_equal(steps.actions[agent], expected.actions[agent][:count])
            seen = expected.observations[agent][: len(logged)]
            np.testing.assert_allclose(steps.observations[agent][: len(logged)], seen, rtol=0, atol=1e-3)
    with pytest.raises(InputError, match="a game log has no decisions"):
        logged.steps("macro")


def test_a_log_becomes_a_dataset_with_an_environment(simulated, tmp_path):
    convert(simulated[1], tmp_path / "d", to="minari")
    dataset = minari.MinariDataset(tmp_path / "d" / "data")
    env = dataset.recover_environment()
    assert (len(dataset), env.spec.kwargs["params"]) == (8, {"stamina_inc_max": 7.3})
    assert (env.observation_space.shape, env.action_space.shape) == ((3 * 64,), (3 * 9,))
    assert (dataset.observation_space, dataset.action_space) == (env.observation_space, env.action_space)


@pytest.mark.parametrize(
    "name",
    [
        "keepaway/logs/4v3_hand",
        "public-logs/keepaway-3v2-2024",
        "public-logs/server17-cut-off",
        "public-logs/server17-no-frames",
        "public-logs/no-licence-stated/cyrus-helios-2019",
        "public-logs/no-licence-stated/server14-windows-2018",
        "public-logs/no-licence-stated/v6-two-teams-2024",
    ],
)
def test_real_logs_survive_the_trip(name, reference, tmp_path):
    log = load_trace(reference / f"{name}.rcg.gz")
    convert(log, tmp_path / "a.rcg")
    copy, frames = load_trace(tmp_path / "a.rcg"), log.frames()
    assert episodes_of(copy) == episodes_of(log)
    for field in ("players", "teams", "score", "server_params", "player_params", "player_types"):
        assert getattr(copy.header, field) == getattr(log.header, field)
    # Older versions lack these.
    unlogged = [
        name for name in log.columns if name.endswith(("_capacity", "_focus_distance", "_focus_direction"))
    ]
    unlogged = [name for name in unlogged if np.isnan(frames[name]).all()]
    assert_same_columns(frames, copy.frames(), set(log.columns) - set(unlogged))


def test_the_real_servers_lines_are_repeated_to_the_letter(reference, tmp_path):
    def lines(path, *starts):
        with gzip.open(path, "rt") as file:
            return [
                re.sub(r" -0(?=[ )])", " 0", line) for line in islice(file, 3000) if line.startswith(starts)
            ]

    logs = reference / "keepaway/logs"
    log = load_trace(logs / "3v2_hand.rcg.gz")
    convert(log, tmp_path / "a.rcg.gz", episodes=":40")
    convert(log, tmp_path / "a.kwy.gz")
    facts = (*"123456789", "# Keepers", "# Takers", "# Region")
    assert lines(tmp_path / "a.kwy.gz", *facts) == lines(logs / "3v2_hand.kwy.gz", *facts) != []
    starts = "ULG", "(server_param", "(player_", "(playmode", "(team", "(show"
    assert lines(tmp_path / "a.rcg.gz", *starts)[:2900] == lines(logs / "3v2_hand.rcg.gz", *starts)[:2900]
