"""Logs as they really come give what clean ones do, or a message that names the cause."""

import codecs
import gzip
import json
import re
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from logs import FOLDER, assert_same_frames, copies, text_of

from keepaway import InputError
from keepaway.observers import load_trace
from keepaway.observers.logs import lines

SETS = [
    ("3v2.rcg", "3v2.rcl", "3v2.kwy"),
    ("sample_json.rcg",),
    ("sample.rcl",),
    ("3v2.kwy",),
    ("krislet.lsf",),
]
HABITS = {
    "windows": lambda text: text.replace(b"\n", b"\r\n"),
    "old mac": lambda text: text.replace(b"\n", b"\r"),
    "blank lines": lambda text: b"\n \n" + text.replace(b"\n", b"\n\t\n") + b"\n\n",
    "marked": lambda text: codecs.BOM_UTF8 + text,
    "indented": lambda text: text.replace(b"\n", b"  \n  ").replace(b"\t", b"    "),
    "no last break": lambda text: text.rstrip(),
    "gzip in disguise": gzip.compress,
}


def assert_same(trace, clean):
    assert_same_frames(trace.frames(), clean.frames())
    assert (trace.header, trace.lengths.tolist()) == (clean.header, clean.lengths.tolist())


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("names", SETS, ids=lambda names: names[0])
def test_habits_of_saving_change_nothing(names, habit, tmp_path, monkeypatch):
    clean = load_trace(copies(tmp_path, *names))
    monkeypatch.setattr(lines, "_CHUNK_BYTES", 20_011)
    assert_same(load_trace(copies(tmp_path, *names, change=HABITS[habit])), clean)


def test_any_path_will_do(tmp_path):
    folder = tmp_path / "Partidos de año [1]"
    folder.mkdir()
    (folder / "Équipe A.b*.RCG").write_bytes(text_of("3v2.rcg"))
    (folder / "Équipe A.b*.Rcl.GZ").write_bytes(gzip.compress(text_of("3v2.rcl")))
    (folder / "Équipe A.b*.KWY.gz").write_bytes(text_of("3v2.kwy"))
    assert_same(load_trace(str(folder / "Équipe A.b*.RCG")), load_trace(FOLDER / "3v2.rcg.gz"))


@pytest.mark.parametrize(
    ("left", "right"), [("HELIOS_base", "HELIOS"), ("a_1", "a_1_2"), ("Coach", "2019"), ("Açaí", "B-_")]
)
def test_any_team_names_will_do(left, right, tmp_path):
    def renamed(text):
        return text.replace(b"keepers", left.encode()).replace(b"takers", right.encode())

    trace = load_trace(copies(tmp_path, *SETS[0], change=renamed))
    assert trace.header.teams == (left, right)
    assert_same_frames(
        trace.frames(), load_trace(FOLDER / "3v2.rcg.gz").frames(), ["keeper_1_command", "taker_1_argument_1"]
    )


@pytest.mark.parametrize("padding", [b"", b"\n\n", bytes(224), bytes(3_000_000)], ids=len)
@pytest.mark.parametrize(
    ("name", "start", "rows"),
    [
        ("3v2.rcg", b"(show 100 ", 100),
        ("sample_json.rcg", b'{"show":{"time":3', 2),
        ("3v2.kwy", b"3\t205", 2),
        ("krislet.lsf", b"(see 0", 0),
    ],
)
def test_a_log_that_is_cut_off_gives_its_whole_frames(name, start, rows, padding, tmp_path):
    text = text_of(name)
    cut = text.index(start) + len(start) + 2
    trace = load_trace(copies(tmp_path, name, change=lambda text: text[:cut] + padding))
    line = text[:cut].count(b"\n") + 1
    assert len(trace.frames()) == rows
    assert f"{name}: dropped line {line}, which is cut off." in trace.header.notes
    assert (f"{name}: dropped {len(padding):,} NUL bytes." in trace.header.notes) == (0 in padding)


def test_a_hole_loses_only_the_frames_that_it_touches(tmp_path):
    def holed(text):
        return text[: text.index(b"(show 20 ") + 300] + bytes(4096) + text[text.index(b"(show 23 ") + 300 :]

    trace = load_trace(copies(tmp_path, "3v2.rcg", change=holed))
    assert trace.frames()["time"].tolist() == [*range(20), *range(24, 251)]
    assert (trace.lengths.tolist(), trace.unfinished[0].length) == ([116, 37], 89)
    assert any("it lacks 4 cycles, from 20 on" in note for note in trace.header.notes)


def test_the_cycle_that_ends_a_half_is_not_missed(tmp_path):
    def at_half_time(text):
        return (
            text.replace(b"(show 1 ", b"(show 2999 ")
            .replace(b"(show 2 ", b"(show 3001 ")
            .replace(b"(show 3 ", b"(show 3002 ")
        )

    assert load_trace(copies(tmp_path, "sample_v6.rcg", change=at_half_time)).header.notes == []


@pytest.mark.parametrize("name", ["sample.rcl", "krislet.lsf"])
def test_a_log_whose_start_was_trimmed_is_read(name, tmp_path):
    trace = load_trace(copies(tmp_path, name, change=lambda text: text[text.index(b"\n", 60) - 5 :]))
    assert trace.frame_count == load_trace(FOLDER / f"{name}.gz").frame_count
    assert "dropped line 1" in trace.header.notes[0]


def test_messages_that_share_a_line_are_all_read(tmp_path):
    clean = load_trace(copies(tmp_path, "krislet.lsf"))
    glued = copies(
        tmp_path, "krislet.lsf", change=lambda text: re.sub(rb"\n(?=\((dash|turn|see))", b"", text)
    )
    assert_same(load_trace(glued), clean)


def test_a_gzip_stream_that_is_cut_off(tmp_path):
    packed = (FOLDER / "3v2.rcg.gz").read_bytes()
    (tmp_path / "cut.rcg.gz").write_bytes(packed[: len(packed) // 2])
    trace = load_trace(tmp_path / "cut.rcg.gz")
    assert 100 < trace.frame_count < 140
    assert "gzip stream is cut off" in " ".join(trace.header.notes)


def broken(old, new):
    return text_of("3v2.rcg").replace(old, new, 1)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.rcg", b"ULG\3" + bytes(500), "binary .rcg of version 3"),
        ("a.rcg.gz", gzip.compress(b"ULG\2\0\1"), "binary .rcg of version 2"),
        ("a.rcg", b"\0\1\2Left" + bytes(50), "binary .rcg of version 1"),
        ("a.rcg", b"ULG7\n", "line 1: only the versions 4, 5, 6 and JSON"),
        ("a.rcg", b"", "is empty"),
        ("a.rcg", "ULG5\n".encode("utf-16"), "UTF-16"),
        ("a.rcg", b"\n<!DOCTYPE html>", "is not an .rcg log: line 2 is '<!DOCTYPE html>'"),
        ("a.rcg", text_of("sample.rcl"), "named as an .rcg, but is an .rcl"),
        ("a.png", b"\x89PNG\r\n\x1a\n", "not a trace or a log"),
        ("a.parquet", b"PAR1", "damaged, or not part of a trace"),
        ("a.lsf.gz", b"\x1f\x8b\x08" + b"\x00" * 7 + b"\xff" * 20, "damaged gzip"),
        (
            "a.rcg",
            broken(b"(show 2 ((b) -6 -6", b"(show 2 ((b) -6 x"),
            "line 26: this show record is malformed",
        ),
        ("a.rcg", broken(b"(show 2 ((b)", b"(show 2 (((b)"), "line 26: a bracket is not closed"),
        ("a.rcg", broken(b"((l 2)", b"((l 12)"), "line 24: this show record is malformed"),
        ("a.rcg", broken(b"\n(show 2 ", b"(show 2 "), "line 25: there is more than one record"),
        ("a.rcg", broken(b"(show 9 ", b"(show 3 "), "line 33: the clock goes back"),
        ("a.rcg", text_of("3v2.rcg") * 2, "line 275: there is text outside the brackets: 'ULG6'"),
        (
            "a.rcg",
            text_of("sample_json.rcg").replace(b'"x":45', b'"x":"far"', 1),
            "line 26: this show record",
        ),
        ("a.kwy", b"# Keepers: 3\n1\t0\t5\t5\tx\n#\n", "line 2: an episode is its number"),
        ("a.rcl", text_of("sample.rcl") * 2, "line 89: the clock goes back"),
        ("a.lsf", text_of("krislet.lsf") * 2, "the clock goes back"),
        ("a.kwy", b"1\t0\t5\t6\to\n", "line 1: the duration"),
        ("a.lsf", b"(init A)\n(see 1 ((b) 1 2)\n(turn 1)\n", "line 2: a bracket is not closed"),
        ("a.rcl", b"1,0\tRecv A_1: (a)\n1,0\tRecv B_1: (a)\n1,0\tRecv C_1: (a)\n", "line 3: a third team"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(name, content, message, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=re.escape(name) + ".*" + re.escape(message)):
        load_trace(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "start", "filler", "message"),
    [
        ("a.rcg", b"ULG6\n(show 1 ", b"1 ", "line 2: it is longer than 1,048,576 bytes"),
        ("a.rcg", b"ULG6\n", b"(" * 101 + b"\n", "line 2: brackets are nested more than 100 deep"),
        ("a.rcg", b"[\n", b"[" * 100_000 + b"\n", "line 2: brackets are nested more than 100 deep"),
        ("a.rcl", b"1,0\tRecv A_1: ", b"(" * 101 + b"\n", "line 1: brackets are nested"),
        ("a.lsf", b"(see 1 ", b"(" * 101 + b"\n", "line 1: brackets are nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_gigabytes_past_a_limit_are_refused_at_once(name, start, filler, message, tmp_path):
    (tmp_path / name).write_bytes(
        gzip.compress(start) + gzip.compress(filler * (10**6 // len(filler))) * 5_000
    )
    load_trace(FOLDER / "3v2.rcg.gz")
    began = time.process_time()
    with pytest.raises(InputError, match=message):
        load_trace(tmp_path / name)
    assert time.process_time() - began < 3


@pytest.mark.parametrize("name", ["sample_v6.rcg", "sample_json.rcg", "krislet.lsf"])
def test_a_parameter_that_overflows_leaves_the_header_valid_json(name, tmp_path):
    path = copies(tmp_path, name, change=lambda text: re.sub(rb"(ball_decay\W+)0.94", rb"\g<1>1e999", text))
    header = json.loads(load_trace(path).header.as_json(), parse_constant=pytest.fail)
    assert header["server_params"]["ball_decay"] == "inf"


def test_a_region_of_hundreds_of_digits_is_not_infinite(tmp_path):
    path = copies(tmp_path, "3v2.kwy", change=lambda text: text.replace(b"20 x", b"9" * 400 + b" x"))
    assert load_trace(path).header.server_params == {}


@given(
    st.sampled_from(["sample_v6.rcg", "sample_json.rcg", "sample.rcl", "3v2.kwy", "krislet.lsf"]), st.data()
)
def test_damage_gives_a_trace_or_a_message(tmp_path_factory, name, data):
    text = bytearray(text_of(name)[:60_000])
    for _ in range(data.draw(st.integers(1, 4))):
        at, size = data.draw(st.integers(0, len(text))), data.draw(st.sampled_from([0, 1, 3, 200]))
        text[at : at + size] = data.draw(
            st.sampled_from([b"", b"(", b")", b'"', b"\n", b"\0", b"\xff", b"9" * 30, b"-"])
        )
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(text)
    try:
        trace = load_trace(path)
        outcome = sum(len(episode.table) for episode in trace.all_episodes)
    except InputError as error:
        outcome = str(error)
    assert name in outcome if isinstance(outcome, str) else outcome == len(trace.frames())
