"""What clients may do to a server, and what it leaves behind."""

import json
import random
import socket
import sys
import threading
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from wires import served

import keepaway
from keepaway import InputError
from keepaway.cli.commands import dispatch
from keepaway.rcss import Match
from keepaway.rcss.configuration import read_options

BRISK = {"simulator_step": 20, "send_step": 30}
LOCKSTEP = {"synch_mode": True}


def cycles(count, *wires):
    for _ in range(count):
        for wire in wires:
            wire.until("(think)")
            wire.send("(done)")


@given(st.floats(0, 1e9) | st.sampled_from([999999.5, 0.00001, 0.0001, 1e6]))
def test_numbers_are_written_as_c_writes_them(capacity):
    match = Match({"coach": True, "stamina_capacity": -1}, {"l1": {}})
    match.set_state({"players": {"l1": {"capacity": capacity}}})
    match.step({"l1": "(sense_body)"})
    assert f"(stamina 8000 1 {capacity * (capacity >= 1e-60):g})" in match.messages("l1")[0]


def test_those_who_cannot_join_are_told_why():
    with served() as server:
        home = server.player(more=" (goalie)")
        server.player("Away")
        for text, error in {
            "(init Third (version 9))": "no_more_team",
            "(init Home (version 9) (goalie))": "no_more_player_or_goalie_or_illegal_client_version",
            "(init Home (version 20))": "no_more_player_or_goalie_or_illegal_client_version",
            "(init ../../up (version 9))": "illegal_teamname",
            "(init SixteenLettersXX (version 9))": "illegal_teamname_or_too_long_teamname",
            "(init Home (colour red))": "illegal_command_form",
            "(dash 100)": "unknown_command",
            "(dispinit)": "illegal_client_version",
            "(reconnect Home 1)": "socket_open_failed",
            "(reconnect Home 2)": "no_such_team_or_player",
        }.items():
            assert server.wire().ask(text) == f"(error {error})"
        assert "without_coach_mode" in server.wire("coach_port").ask("(init (version 19))")
        assert server.wire("olcoach_port").ask("(init Nobody (version 19))") == "(error no_such_team)"
        assert home.ask(b"(turn 1)") == "(warning message_not_null_terminated)"


def test_a_stranger_cannot_act_for_a_player_who_can_leave_and_return():
    with served(params=BRISK) as server:
        player, stranger = server.player(), server.wire()
        stranger.address = player.address
        stranger.send("(turn 90)(bye)")
        player.ask("(dash 10)(score)", "(score")
        assert "(dash 1) (turn 0)" in player.until("(sense_body")
        player.send("(bye)")
        time.sleep(0.2)
        again = server.wire()
        assert again.ask("(reconnect Home 1)") == "(reconnect l before_kick_off)"
        assert "(dash 1)" in again.until("(sense_body")


def test_rubbish_from_every_kind_of_client_is_counted_and_changes_nothing():
    rng = random.Random(0)
    words = """( ( ( ) ) ) " 0 1 -1 1e999 nan \0 \xff on our Home ball player ver ear eye say move dash clang
        attentionto change_mode change_player_type team_graphic dispfoul dispplayer init reconnect play_on"""
    with served(params=BRISK | {"coach_w_referee": True}) as server:
        wires = [
            server.player(),
            server.wire("coach_port"),
            server.wire("olcoach_port"),
            server.wire(),
            server.wire(),
        ]
        for wire, text in zip(
            wires[1:],
            ("(init (version 19))", "(init Home (version 19))", "(dispinit version 5)"),
            strict=False,
        ):
            wire.ask(text, "(server_param")
        for _ in range(1000):
            for wire in wires:
                wire.send(f"({' '.join(rng.choices(words.split(), k=rng.randrange(6)))})")
            time.sleep(0.0005)
        for wire in wires:
            for data in (b"", b"(" * 60_000, rng.randbytes(9000)):
                wire.send(data)
        assert server.player("Away").until("(sense_body")
        faults = server.result().clients
    assert min(faults[name]["malformed"] for name in ("Home_1", "Coach", "Home_Coach")) > 300


def test_a_flood_is_dropped_and_holds_nobody_up():
    with served(params=LOCKSTEP | {"auto_mode": True, "connect_wait": 0}) as server:
        calm, wild, is_over = server.player(), server.player(), threading.Event()

        def flood():
            while not is_over.wait(0.0001):
                wild.send('(say "a")' * 800)
                wild.send("(done)")

        (thread := threading.Thread(target=flood)).start()
        try:
            cycles(3, calm)
            calm.until("(think)")
            time.sleep(0.3)
            calm.send("(done)")
            cycles(20, calm)
        finally:
            is_over.set()
            thread.join()
        calm.send("(bye)")
        faults = server.result().clients
    assert faults["Home_2"]["dropped"] > 0 == faults["Home_1"]["dropped"]


def test_a_synchronous_game_goes_on_without_the_dead_and_the_silent(monkeypatch):
    monkeypatch.setattr("keepaway.network.server.timers.LONGEST_THOUGHT", 0.3)
    with served(params=LOCKSTEP | {"auto_mode": True, "connect_wait": 0}) as server:
        alive, dead, _ = server.player(), server.player(), server.player()
        dead.socket.close()
        cycles(50, alive)
        faults = server.result().clients
    assert (faults["Home_2"]["late"] <= 1, faults["Home_3"]["late"]) == (True, 3)
    assert faults["Home_3"]["idle"] > 40


def test_attention_picks_who_is_heard_and_ears_can_be_closed():
    with served(params=LOCKSTEP) as server:
        listener, *others = wires = [server.player() for _ in range(4)]
        listener.ask("(attentionto our 3)(ear (on our partial))(score)", "(score")
        cycles(1, *wires)
        for _ in range(5):
            for shirt, wire in enumerate(others, 2):
                wire.until("(think)")
                wire.send(f'(say "I am {shirt}")(done)')
            cycles(1, listener)
            heard = [listener.until("(hear") for _ in range(3)]
            assert heard[0].endswith('our 3 "I am 3")')
            assert heard[1:] == ["(hear 0 our 2)", "(hear 0 our 4)"]


def test_a_coach_substitutes_and_is_heard_by_its_own_team():
    with served(params=BRISK) as server:
        first, _, rival = server.player(), server.player(), server.player("Away")
        first.ask("(clang (ver 7 8))")
        coach = server.wire("olcoach_port")
        assert coach.ask("(init Home Boss (version 18))") == "(init l ok)"
        assert coach.ask("(change_player_type 1 5)") == "(ok change_player_type 1 5)"
        assert coach.ask("(change_player_type 2 5)") == "(warning no_left_of_that_type)"
        assert coach.ask("(change_player_type 2 99)") == "(error out_of_range_player_type)"
        assert first.until("(change_") == "(change_player_type 1 5)"
        assert rival.until("(change_") == "(change_player_type 1)"
        assert coach.ask('(say (freeform "go"))') == "(ok say)"
        assert first.until("(hear") == '(hear 0 online_coach_left (freeform "go"))'


def test_a_monitor_starts_the_game_and_gives_a_free_kick():
    with served(params=BRISK) as server:
        player, monitor = server.player(), server.wire()
        assert json.loads(monitor.ask("(dispinit version -1)", "{"))["server_param"]["use_offside"] is True
        monitor.send("(dispstart)")
        assert player.until("(hear").endswith("kick_off_l)")
        monitor.send("(dispfoul 160 -32 -1)")
        while (show := json.loads(monitor.until('{"show"'))["show"])["mode"] != "free_kick_r":
            pass
        assert (show["ball"]["x"], show["ball"]["y"], show["team"]["l"]["name"]) == (10, -2, "Home")


@pytest.mark.parametrize("version", [4, 5, 6])
def test_logs_are_named_for_the_result_and_replace_nothing(version):
    options = (
        f"server::game_log_version={version}",
        "server::game_log_dated=false",
        "server::game_log_dir=logs",
    )
    params = BRISK | {"auto_mode": True, "connect_wait": 1, "game_logging": True}
    for name in ("___0-vs-null", "___0-vs-null-2"):
        with served(*options, params=params) as server:
            server.player("..").until("(sense_body 9")
            assert server.result().logs == [str(Path("logs", f"{name}.rcg"))]
    assert keepaway.info("logs/___0-vs-null.rcg")["teams"] == ["..", None]


def test_it_listens_on_loopback_and_tells_of_a_port_in_use(capsys):
    with served() as server:
        assert server.player().address[0] == "127.0.0.1"
        with socket.socket(type=socket.SOCK_DGRAM) as beside:
            beside.bind(("127.0.0.2", server.port))  # It could not if all addresses were taken.
        assert dispatch(["serve", f"server::port={server.port}"]) == 2
    assert "choose another port" in capsys.readouterr().err
    assert not [*Path().iterdir()]


def test_configuration_files_are_read_as_the_server_writes_them(tmp_path):
    (tmp_path / "more.conf").write_text("player::pt_max = 2\n")
    text = "\ufeff/* server\n file */\r\n# server::port\nserver::version = '19.0.0'\nserver::port = 6100\r\n"
    (tmp_path / "a.conf").write_text(
        f"{text}server::game_log_dir = 'my #1'\nserver::coach = on\ninclude=more.conf"
    )
    values = read_options(["include=a.conf", "server::port=6200"])
    assert values == {"port": 6200, "game_log_dir": "my #1", "coach": True, "player::pt_max": 2}
    (tmp_path / "a.conf").write_text("\nserver::ball_decay = fast\n")
    with pytest.raises(InputError, match=r"a\.conf, line 2: ball_decay"):
        read_options(["include=a.conf"])
    with pytest.raises(InputError, match="look like server::"):
        read_options(["synch_mode"])


def test_a_client_that_is_often_late_does_not_set_the_pace(monkeypatch):
    monkeypatch.setattr("keepaway.network.server.timers.LONGEST_THOUGHT", 0.3)
    with served(params=LOCKSTEP | {"auto_mode": True, "connect_wait": 0}) as server:
        prompt, tardy = server.player(), server.player()
        for _ in range(30):
            cycles(3, prompt)
            tardy.send("(done)")
        assert server.result().clients["Home_2"]["late"] <= 5


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full")
def test_a_full_disk_costs_only_its_log(caplog):
    Path("rcssserver.rcg").symlink_to("/dev/full")
    logs = {"game_logging": True, "game_log_fixed": True, "text_logging": True, "log_date_format": "%D-"}
    with served(params=BRISK | logs | {"auto_mode": True, "connect_wait": 1}, record="trace") as server:
        server.player().until("(sense_body 20")
        assert server.result().logs[1].endswith("-Home_0-vs-null.rcl")
    assert "rcssserver.rcg is cut short: No space" in caplog.text
    assert keepaway.info("trace")["frames"] >= 20


def test_the_window_follows_the_game(unpaced_windows, monkeypatch):
    scenes = []
    monkeypatch.setattr("keepaway.render.window.Window._draw", lambda window: scenes.append(window._scene))
    with served(task="3v2", episodes=2, watch=True) as server:
        keepaway.connect(keepers="hold", takers="hand", port=server.port, episodes=2)
    assert (len(scenes[0].players), len(scenes[-1].players), scenes[-1].episode) == (0, 5, 1)
    assert 10 < scenes[-1].time < 100
