"""`convert`: the server's logs line by line, and what it never does to a user's files."""

import gzip
import json
import re
import resource
import signal
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest
from logs import text_of

from keepaway import InputError, convert, run
from keepaway.cli.commands import dispatch
from keepaway.envs import keepaway_v0
from keepaway.observers import Recorder, load_trace
from keepaway.observers.trace import trace_in_memory


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded")
    run(episodes=8, seed=1, max_cycles=120, record=folder)
    assert set(load_trace(folder).endings) == {"out", "taken", "cut_off"}
    return folder


@pytest.fixture
def trace(recorded):
    return load_trace(recorded)


def records(path, kind):
    """As nested lists of words."""
    text = "".join(line for line in path.read_text().splitlines() if line.startswith(f"({kind} "))
    lists = [[]]
    for token in re.findall(r'"[^"]*"|[()]|[^ ()]+', text):
        if token == "(":
            lists.append([])
        else:
            item = lists.pop() if token == ")" else token
            lists[-1].append(item)
    return [record[1:] for record in lists[0]]


def rows(kwy):
    return [line.split("\t") for line in kwy.read_text().splitlines() if not line.startswith("#")]


def with_header(trace, **changes):
    return trace_in_memory(replace(trace.header, **changes), trace.frames().table)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_game_log_is_laid_out_as_the_servers(trace, tmp_path):
    convert(trace, tmp_path / "a.rcg")
    lines, total = (tmp_path / "a.rcg").read_text().splitlines(), trace.lengths.sum()
    assert lines[0] == "ULG6"
    assert lines[1].startswith("(server_param (audio_cut_dist 50)(auto_mode 0)(back_dash_rate 0.7)")
    assert lines[2].startswith("(player_param (allow_mult_default_type 0)")
    assert lines[3].startswith("(player_type (id 0)(player_speed_max 1.05)(stamina_inc_max 3500)")
    assert lines[4:6] == ["(playmode 0 play_on)", "(team 0 keepers takers 0 0)"]
    assert lines[6].startswith("(show 0 ((b) -6 -6 0 0) ((l 1) 0 0x1 ")
    rest = "(v h 360) (fp 0 0) (s 8000 1 1 130600) (c 0 0 0 0 0 0 0 0 0 0 0 0))"
    assert f"{rest} ((l 4) 0 0 -12 -37 0 0 0 0 {rest}" in lines[6]
    assert lines[6].endswith(f"((r 11) 0 0 33 -37 0 0 0 0 {rest})")
    assert lines[-3:] == [
        f'(msg {total} 1 "(episode_over {trace.endings[-1]})")',
        f'(msg {total} 1 "(result 197001010000 keepers_0-vs-takers_0)")',
        f"(team {total} keepers takers 0 0)",
    ]
    assert not re.search(r"\.\d{5}", "".join(lines[6:]))


def test_the_clock_and_the_counters_run_on_across_episodes(trace, tmp_path, monkeypatch):
    monkeypatch.setattr("keepaway.observers.writers.clock._FRAMES_AT_ONCE", 97)
    convert(trace, tmp_path / "a.rcg")
    shows, frames, ends = records(tmp_path / "a.rcg", "show"), trace.frames(), trace.lengths.cumsum()
    assert [(int(show[0]), len(show)) for show in shows] == [(time, 24) for time in range(ends[-1])]
    assert records(tmp_path / "a.rcg", "msg")[:-1] == [
        [str(end), "1", f'"(episode_over {ending})"'] for end, ending in zip(ends, trace.endings, strict=True)
    ]
    assert len(records(tmp_path / "a.rcg", "playmode")) == 1
    calls = re.findall(r"^(\d+),0\t\(referee training Keepaway 1\)$", (tmp_path / "a.rcl").read_text(), re.M)
    assert [*map(int, calls)] == ends.tolist()
    for player, place in (("keeper_0", 2), ("taker_1", 14)):
        rises = np.diff(np.array([show[place][-1][1:4] for show in shows], int), axis=0)
        done = np.where(frames[f"{player}_obeyed"], frames[f"{player}_command"], "")[~frames["final"]]
        np.testing.assert_array_equal(rises, done[:-1, None] == ["kick", "dash", "turn"])


def test_commands_are_written_as_players_send_them(tmp_path):
    with Recorder(keepaway_v0.parallel_env(actions="commands", vision="cone_sync"), tmp_path / "t") as env:
        env.reset(seed=0)
        dash, turn, kick = np.eye(9)[:3] + np.array([0, 0, 0, 0.505, -0.5, 1, 0.25, 0, 0.125])
        env.step({"keeper_0": dash, "keeper_1": turn, "keeper_2": kick})
    convert(tmp_path / "t", tmp_path / "a.rcg")
    lines = (tmp_path / "a.rcl").read_text().splitlines()
    assert lines[:4] == [
        "0,0\t(referee play_on)",
        "0,0\tRecv keepers_1: (dash 50.5 -90)(turn_neck 22.5)",
        "0,0\tRecv keepers_2: (turn 180)(turn_neck 22.5)",
        "0,0\tRecv keepers_3: (kick 25 0)(turn_neck 22.5)",
    ]
    assert len(lines) == 6
    assert records(tmp_path / "a.rcg", "msg")[0] == ["1", "1", '"(episode_over unfinished)"']
    assert records(tmp_path / "a.rcg", "show")[0][2][9] == ["v", "h", "120"]


@pytest.mark.parametrize(
    ("teams", "written"),
    [
        (('a "b")\n(c', "é" * 40), ["a__b____c", "_" * 31]),
        (("same", "same"), ["same", "same-r"]),
        ((None, "x"), ["null", "x"]),
    ],
)
def test_team_names_cannot_break_the_syntax(teams, written, trace, tmp_path):
    convert(with_header(trace, teams=teams), tmp_path / "a.rcg")
    assert records(tmp_path / "a.rcg", "team")[0][1:3] == written
    assert f"\tRecv {written[1]}_2: " in (tmp_path / "a.rcl").read_text()


def test_an_episode_list_marks_those_that_were_cut_off(trace, tmp_path):
    done = convert(trace, tmp_path / "a.kwy", episodes="1:")
    lengths, ends = trace.lengths[1:], trace.lengths[1:].cumsum()
    expected = zip(range(1, 8), ends - lengths, ends, lengths, trace.endings[1:].astype("U1"), strict=True)
    assert rows(tmp_path / "a.kwy") == [[*map(str, row)] for row in expected]
    assert (tmp_path / "a.kwy").read_text().startswith("# Keepers: 3\n# Takers:  2\n# Region:  20 x 20\n#")
    assert "the letter c" in done.notes[0]


def test_soccer_has_no_episode_list(trace, tmp_path):
    with pytest.raises(InputError, match="lists keepaway episodes, and this is soccer"):
        convert(with_header(trace, game="soccer"), tmp_path / "a.kwy")
    assert [*tmp_path.iterdir()] == []


def test_the_ending_picks_the_format_in_any_case(trace, tmp_path):
    convert(trace, tmp_path / "a", to="rcg")
    assert convert(trace, tmp_path / "B.RCG.GZ").written[1] == str(tmp_path / "B.RCL.GZ")
    for kind in ("rcg", "rcl"):
        packed = (tmp_path / f"B.{kind.upper()}.GZ").read_bytes()
        assert gzip.decompress(packed) == (tmp_path / f"a.{kind}").read_bytes()


def test_a_range_of_episodes_becomes_a_trace_with_the_same_header(recorded, tmp_path, monkeypatch):
    monkeypatch.setattr("keepaway.observers.trace._PAGE_VALUES", 40_000)
    trace, reports = load_trace(recorded), []
    convert(trace, tmp_path / "decay_0.9", episodes=slice(2, -1), progress=lambda *done: reports.append(done))
    copy = load_trace(tmp_path / "decay_0.9")
    assert (copy.header, copy.lengths.tolist()) == (trace.header, trace.lengths[2:7].tolist())
    np.testing.assert_array_equal(copy.episodes[0].positions, trace.episodes[2].positions)
    assert (reports[0], reports[-1], len(reports) > 2) == ((0, 5), (5, 5), True)


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("a.csv", {}, r"cannot convert to \.csv"),
        ("a.mp4", {}, r"cannot convert to \.mp4"),
        ("a.rcl", {}, "written beside its .rcg"),
        ("a.rcg", {"to": "kwy"}, "the format asked for is kwy"),
        ("a", {"to": "json"}, "choose from rcg, kwy, trace, minari"),
        ("a.rcg", {"episodes": "3"}, "must be A:B"),
        ("a.rcg", {"episodes": "8:"}, "picks none of the 8"),
        ("a.rcg", {"actions": "skills"}, "need to='minari'"),
        ("no/a.rcg", {}, "there is no folder"),
    ],
)
def test_bad_requests_write_nothing(name, arguments, cause, trace, tmp_path):
    with pytest.raises(InputError, match=cause):
        convert(trace, tmp_path / name, **arguments)
    assert [*tmp_path.iterdir()] == []


@pytest.mark.parametrize("name", ["a.rcg", "a.rcl", "a.rcl.gz", "a.RCL"])
def test_logs_of_the_same_name_go_only_on_request(name, trace, tmp_path):
    (tmp_path / name).write_text("older")
    with pytest.raises(InputError, match=f"{name}.*overwrite"):
        convert(trace, tmp_path / "a.rcg")
    assert contents(tmp_path) == {tmp_path / name: b"older"}
    convert(trace, tmp_path / "a.rcg", overwrite=True)
    assert {path.name: text[:4] for path, text in contents(tmp_path).items()} == {
        "a.rcg": b"ULG6",
        "a.rcl": b"0,0\t",
    }


@pytest.mark.parametrize("names", [("a.kwy.gz", "a.rcg"), ("a.rcg", "a.kwy")])
def test_the_logs_of_one_game_can_be_written_in_any_order(names, trace, tmp_path):
    for name in names:
        convert(trace, tmp_path / name)
    assert {path.name for path in tmp_path.iterdir()} == {*names, "a.rcl"}


def test_a_trace_is_replaced_only_on_request_and_never_by_itself(trace, tmp_path):
    convert(trace, tmp_path / "t")
    (tmp_path / "link").symlink_to(tmp_path / "t")
    with pytest.raises(InputError, match="holds a trace already"):
        convert(trace, tmp_path / "t", episodes=":2")
    for source in ("t", "link", "t/part-000000.parquet"):
        with pytest.raises(InputError, match="would harm the source"):
            convert(tmp_path / source, tmp_path / "t", episodes=":2", overwrite=True)
    with pytest.raises(InputError, match="would harm the source"):
        convert(load_trace(tmp_path / "t"), tmp_path / "t", episodes=":2", overwrite=True)
    assert len(load_trace(tmp_path / "t")) == 8
    convert(trace, tmp_path / "t", episodes=":2", overwrite=True)
    assert len(load_trace(tmp_path / "t")) == 2


@contextmanager
def files_limited_to(size):
    """A write that goes beyond it fails as on a full disk."""
    handler, limits = signal.signal(signal.SIGXFSZ, signal.SIG_IGN), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.mark.parametrize("name", ["a.rcg", "a.rcg.gz", "a.kwy", "t"])
def test_a_full_disk_leaves_what_was_there(name, trace, tmp_path):
    convert(trace, tmp_path / name, episodes=":1")
    before = contents(tmp_path)
    with pytest.raises(OSError, match=f"cannot write .*{name} "), files_limited_to(200):
        convert(trace, tmp_path / name, overwrite=True)
    assert contents(tmp_path) == before
    assert not [*tmp_path.rglob(".converting*")]


def test_the_command_reports_what_it_wrote(recorded, trace, tmp_path, capsys):
    assert dispatch(["convert", str(recorded), "-o", str(tmp_path / "a.rcg"), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["written"] == [str(tmp_path / "a.rcg"), str(tmp_path / "a.rcl")]
    assert (report["episodes"], report["mean_length"]) == (8, trace.lengths.mean())
    assert (report["frames"], report["score"], report["teams"]) == (
        trace.lengths.sum(),
        [0, 0],
        ["keepers", "takers"],
    )
    assert (
        dispatch(["convert", str(recorded), str(tmp_path / "a.rcg"), "--episodes", "0:1", "--overwrite"]) == 0
    )
    assert f"1 finished episode, with a mean length of {trace.lengths[0]}.0 cycles" in capsys.readouterr().out
    assert dispatch(["convert", str(recorded)]) == 2
    assert "give one destination" in capsys.readouterr().err


def test_other_commands_do_not_import_pyarrow():
    code = "import sys, keepaway.cli.commands; print('pyarrow' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_a_source_is_spared_whatever_the_case_of_its_names(tmp_path):
    (tmp_path / "Game.rcg").write_bytes(text_of("3v2.rcg"))
    (tmp_path / "game.rcl").write_bytes(text_of("3v2.rcl"))
    with pytest.raises(InputError, match="would harm the source"):
        convert(tmp_path / "Game.rcg", tmp_path / "game.rcg", episodes="0:1", overwrite=True)
    assert (tmp_path / "game.rcl").read_bytes() == text_of("3v2.rcl")
