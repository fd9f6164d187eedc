"""Our policies as clients, on our own server."""

import socket
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from users import Chaser, Coin
from wires import running, served

import keepaway
from keepaway import InputError
from keepaway.observers import load_trace


def test_hand_lasts_as_long_over_the_wire_and_its_recording_can_be_cloned():
    with served(task="3v2", episodes=150, record="trace", params={"keepaway_logging": True}) as server:
        visit = keepaway.connect(keepers="hand", takers="hand", port=server.port, episodes=150)
        result = server.result(stop=False)
    assert visit.lengths == result.lengths == load_trace(result.logs[0]).lengths.tolist()
    assert np.mean(visit.lengths) == pytest.approx(113.5, rel=0.15)
    assert not any(count for own in (result.clients | visit.players).values() for count in own.values())
    trace = load_trace("trace")
    assert trace.lengths.tolist()[-149:] == visit.lengths[-149:]
    frames = trace.frames()
    fresh = frames["keeper_1_senses_self_picture_age"] == 0
    true = np.hypot(frames["ball_x"] - frames["keeper_1_x"], frames["ball_y"] - frames["keeper_1_y"])
    assert fresh.mean() == pytest.approx(2 / 3, abs=0.01)
    np.testing.assert_allclose(
        frames["keeper_1_senses_ball_distance"][fresh], true[fresh], rtol=0.06, atol=0.06
    )
    assert keepaway.run(keepers=keepaway.imitate("trace", beliefs="rebuilt"), episodes=300).mean_length > 80


def test_a_seed_settles_the_start():
    places = []
    for seed in (1, 1, 2):
        with (
            served(task="2v1", seed=seed, params={"auto_mode": False}) as server,
            ThreadPoolExecutor(1) as thread,
        ):
            monitor = server.wire()
            monitor.ask("(dispinit version 5)", "(show")
            start = {
                "on_ready": lambda wire=monitor: wire.send("(dispstart)"),
                "port": server.port,
                "episodes": 1,
            }
            visit = thread.submit(keepaway.connect, task="2v1", keepers="hold", takers="hand", **start)
            while "(pm 3)" not in (show := monitor.until("(show")):
                pass
            places.append([*map(float, show.split("((l 1)")[1].split()[2:4])])
            assert visit.result().lengths
    assert places[0] == pytest.approx(places[1], abs=0.7) != places[2]


@pytest.mark.parametrize(
    ("teams", "least", "most"),
    [
        ({"keepers": "learned", "takers": "hand"}, 100, 150),
        ({"keepers": Coin(), "takers": Chaser()}, 20, 150),
    ],
)
def test_learned_and_python_policies_play_and_can_be_cut_off(teams, least, most):
    with served(task="3v2") as server:
        visit = keepaway.connect(**teams, port=server.port, episodes=8, max_cycles=150)
    assert least < np.mean(visit.lengths) <= most
    assert visit.cut_off == sum(length == 150 for length in visit.lengths)


def test_keepers_play_in_real_time_and_with_a_view_cone():
    with served(task="3v2", params={"synch_mode": False, "visible_angle": 90}) as server:
        visit = keepaway.connect(keepers="hand", takers="hand", vision="cone", port=server.port, episodes=2)
        faults = server.result().clients
    assert sum(own["idle"] for own in faults.values()) < sum(visit.lengths)


def test_formation_beats_krislet_from_the_side_that_it_is_given():
    params = {"half_time": 60, "nr_extra_halfs": 0, "kick_off_wait": 5}
    with (
        served(game="soccer", task="3v4", params=params, episodes=1) as server,
        ThreadPoolExecutor(1) as thread,
    ):
        first = {"game": "soccer", "task": "3v4", "left": "krislet", "name": "Classic", "port": server.port}
        with running(
            lambda on_ready, stop: keepaway.connect(**first, on_ready=lambda: on_ready(0), stop=stop)
        ):
            visit = thread.submit(keepaway.connect, game="soccer", task="4v3", port=server.port).result()
        result = server.result(stop=False)
    assert result.teams == ["Classic", "left"]
    assert visit.score == result.score
    assert result.score[1] >= result.score[0] + 3
    assert not any(own["errors"] + own["unread"] for own in visit.players.values())


def test_it_gives_up_with_the_reason():
    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match=r"no server answered at 127\.0\.0\.1"):
            keepaway.connect(port=silent.getsockname()[1], patience=0.2)
    for options, message in {
        "takers": "first team to join keeps the ball",
        "left": "plays keepaway, not soccer",
    }.items():
        soccer = {"game": "soccer", "left": "formation", "task": "2v2"}
        with served(task="3v2") as server, pytest.raises(InputError, match=message):
            keepaway.connect(**soccer if options == "left" else {"takers": "hand"}, port=server.port)
    with served(game="soccer") as server, pytest.raises(InputError, match="this server plays soccer"):
        keepaway.connect(port=server.port)
    with pytest.raises(InputError, match="vision cannot be true"):
        keepaway.connect(vision="true")


def test_a_proxy_leaves_a_log_of_each_player():
    with served(task="3v2") as server, running(keepaway.proxy, "logs", port=server.port, listen=0) as proxy:
        visit = keepaway.connect(keepers="hand", takers="hand", port=proxy.port, episodes=4)
        logs = proxy.result(stop=False)
    assert [path.name for path in logs[2:4]] == ["keepers_3.lsf", "takers_1.lsf"]
    assert logs[0].read_text().startswith("(init keepers (version 12))\n(init l 1 before_kick_off)\n")
    trace = load_trace(logs[0])
    assert set(visit.lengths[1:3]) <= set(trace.lengths.tolist())
    assert {"dash", "turn", "kick"} <= set(trace.frames()["keeper_0_command"])


@pytest.mark.parametrize(
    "text",
    [
        "action(S, pass(mate2)) :- distance(S, self, opponent1, D), D < 4. action(_, hold).",
        """action(S, kick(40, 0)) :- distance(S, self, ball, D), D < 1.
        action(S, dash(100)) :- separation(S, self, ball, A), A < 15.
        action(S, turn(A)) :- direction(S, self, ball, A).""",
    ],
    ids=["decisions", "commands"],
)
def test_rules_play_over_the_wire_as_they_do_here(text, tmp_path):
    (rules := tmp_path / "rules.pl").write_text(text)
    with served(task="3v2") as server:
        visit = keepaway.connect(keepers=rules, takers="hand", port=server.port, episodes=60)
    assert np.mean(visit.lengths) == pytest.approx(keepaway.run(keepers=rules).mean_length, rel=0.3)
