"""Every log of the reference data, with the counts that its README states."""

import re

import numpy as np
import pytest
from logs import SHARED, needs_shared

from keepaway import info
from keepaway.observers import load_trace

pytestmark = needs_shared


def public(name):
    return info(next((SHARED / "public-logs").rglob(f"{name}.gz")))


def span(counts):
    return counts["first_cycle"], counts["last_cycle"]


@pytest.mark.parametrize(
    ("name", "frames", "cycles", "commanded", "score", "players"),
    [
        ("keepaway-3v2-2024", 233, (0, 232), (0, 231), {"keepers": 0, "takers": 0}, 5),
        ("server17-cut-off", 332, (1, 332), (0, 181), {"finalmente": 0, "final": 0}, 22),
        ("cyrus-helios-2019", 540, (1, 485), None, {"CYRUS": 0, "HELIOS2018": 1}, 22),
        ("v6-two-teams-2024", 1202, (1, 1202), (0, 1202), {"jkh": 0, "yy": 0}, 22),
        ("server14-windows-2018", 594, (1, 441), (0, 434), {"Time_Santa": 3, "Time_Sprot": 0}, 14),
    ],
)
def test_public_games(name, frames, cycles, commanded, score, players):
    report = public(f"{name}.rcg")
    assert (report["frames"], span(report), len(report["players"])) == (frames, cycles, players)
    assert [*zip(report["teams"], report["score"], strict=True)] == [*score.items()]
    if commanded:
        assert (span(report["commands"]), report["commands"]["agreement"]) == (commanded, 1)
        assert public(f"{name}.rcl") == report


def test_the_other_public_logs():
    pair, empty, match = map(
        public, ("keepaway-3v2-2024.rcg", "server17-no-frames.rcg", "mt-yushan-2018.rcl")
    )
    assert [(pair["commands"]["received"][kind], pair["counters"][kind]) for kind in ("kick", "dash")] == [
        (14, 8),
        (509, 460),
    ]
    lengths = load_trace(SHARED / "public-logs/keepaway-3v2-2024.rcg.gz").lengths
    assert lengths.cumsum().tolist() == [31, 61, 103, 139, 182, 219]
    assert (empty["frames"], empty["teams"], empty["score"]) == (0, [None, None], [0, 0])
    assert (span(match), match["teams"], match["score"]) == ((0, 6000), ["MT2018", "YuShan2018"], [2, 0])
    assert "server17-cut-off.rcg.gz: dropped 224 NUL bytes." in public("server17-cut-off.rcg")["notes"]

    assert public("keepaway-episodes.kwy")["ends"] == {"out": 12_415, "taken": 1_334, "cut_off": 0}
    lengths = load_trace(SHARED / "public-logs/keepaway-episodes.kwy.gz").lengths
    assert (lengths.sum(), lengths[:1000].mean().round(1), lengths[-1000:].mean().round(1)) == (
        1_494_667,
        70.2,
        118.3,
    )


@pytest.mark.parametrize(("name", "episodes"), [("3v2_hand", 300), ("4v3_hand", 60)])
def test_the_benchmarks_logs_give_the_episodes_of_their_kwy(name, episodes, tmp_path):
    source = SHARED / "keepaway/logs" / name
    kwy = load_trace(f"{source}.kwy.gz")
    assert len(kwy.lengths) == episodes
    for kind in ("rcg", "rcl"):
        (tmp_path / f"game.{kind}.gz").symlink_to(f"{source}.{kind}.gz")
        trace = load_trace(tmp_path / "game.rcg.gz")
        assert (trace.lengths.tolist(), trace.endings.tolist()) == (
            kwy.lengths.tolist(),
            kwy.endings.tolist(),
        )
    commands, counters = trace.header.counts["commands"], trace.header.counts["counters"]
    assert (commands["lost"], commands["not_carried_out"]) == (
        0,
        commands["received"]["kick"] - counters["kick"],
    )


def test_the_servers_samples():
    reports = {path.name: info(path) for path in (SHARED / "rcssserver/logs").iterdir()}
    assert [reports[f"keepaway_{task}.kwy"]["episodes"] for task in ("3v2", "4v3", "5v4")] == [327, 116, 117]
    assert [report["score"] for name, report in reports.items() if "sample" in name] == [[1, 0]] * 5


def classic_rule(frames):
    """Krislet's command for each frame, as (name, first argument, second argument)."""
    player = frames.players[0]
    distance, direction = (frames[f"{player}_senses_ball_{part}"] for part in ("distance", "direction"))
    goal = frames[f"{player}_senses_g_{'r' if player.startswith('left') else 'l'}_direction"]
    cases = [(distance > 1) & (direction != 0), distance > 1, (distance <= 1) & ~np.isnan(goal)]
    names, firsts = (
        np.select(cases, ["turn", "dash", "kick"], "turn"),
        np.select(cases, [direction, 10 * distance, 100], 40),
    )
    return names, firsts, np.where(names == "kick", goal, 0)


def test_teachers():
    table = (SHARED / "teacher-logs/README.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (\S+\.lsf\.gz) \| (.*) \| ([\d.]+)% \| [\d.]+% \|$", table, re.MULTILINE)
    assert len(rows) == len([*(SHARED / "teacher-logs").rglob("*.lsf.gz")]) == 24
    for name, counts, fit in rows:
        trace = load_trace(SHARED / "teacher-logs" / name)
        report, frames = info(trace), trace.frames()
        scenes = [report["scenes"].get(kind, 0) for kind in ("dash", "turn", "kick")]
        found = [
            report["frames"],
            sum(report["commands"]["received"].values()),
            sum(scenes),
            *scenes,
            report["last_cycle"],
        ]
        assert found == [*map(int, counts.split("|"))], name
        command, first, second = (frames.each(part)[:, 0] for part in ("command", "argument_1", "argument_2"))
        names, firsts, seconds = classic_rule(frames)
        fits = (command == names) & np.isclose(first, firsts) & (second == seconds)
        assert 100 * fits.sum() / sum(scenes) == pytest.approx(float(fit), abs=0.006), name
