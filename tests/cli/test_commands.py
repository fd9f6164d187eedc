import json
import signal
import subprocess
import sys
import time

import pytest

import keepaway

COMMAND = [sys.executable, "-m", "keepaway"]


def test_the_command_gives_what_python_gives_in_another_process():
    flags = (
        "--keepers hand,random,hand,hand --task 4v2 --region 24x18 --vision cone --preset v15 --max-cycles 60"
    )
    flags += (
        " --params ball_decay=0.9,wind_none=true --param player_rand=0 --episodes 99 --seed 4 --threads 3"
    )
    report = json.loads(subprocess.check_output([*COMMAND, "run", "--json", *flags.split()]))
    expected = keepaway.run(
        keepers=["hand", "random", "hand", "hand"],
        task="4v2",
        region=(24, 18),
        vision="cone",
        preset="v15",
        max_cycles=60,
        params={"ball_decay": 0.9, "wind_none": True, "player_rand": 0},
        episodes=99,
        seed=4,
        threads=1,
    ).report()
    for timing in ("seconds", "cycles_per_second", "threads"):
        assert report.pop(timing) > 0 < expected.pop(timing)
    assert report == expected


def test_run_shows_the_mean_its_interval_and_the_cut_offs(cli):
    result = keepaway.run(episodes=100, max_cycles=50)
    text = cli("run --episodes 100 --max-cycles 50")
    assert f"{result.mean_length:.1f} +/- {result.ci95:.1f} cycles" in text
    assert f"{result.ends['cut_off']} cut off at 50 cycles" in text
    assert "cycles a second" in text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_results_json_repeats_it_however_the_shell_saved_it(cli, tmp_path, encoding):
    printed = cli("run --json --task 4v3 --keepers random --seed 9 --episodes 50 --params ball_rand=0")
    (tmp_path / "result.json").write_text(printed, encoding, newline="\r\n")
    first, again = json.loads(printed), json.loads(cli("run --config result.json --json"))
    assert [first[key] for key in ("cycles", "options", "seed")] == [
        again[key] for key in ("cycles", "options", "seed")
    ]
    changed = json.loads(cli("run --config result.json --json --episodes 3 --params kick_rand=0"))
    assert (changed["episodes"], changed["options"]["params"]) == (3, {"ball_rand": 0, "kick_rand": 0})


@pytest.mark.parametrize(
    ("first", "then", "region"),
    [
        ("", "--task 5v4", [30, 30]),
        ("", "--params keepaway_length=30", [30, 20]),
        ("--region 24x18", "--task 4v3", [24, 18]),
        ("--region 24x18", "--params keepaway_width=30", [24, 30]),
        ("--params keepaway_width=30", "--region 12", [12, 12]),
    ],
)
def test_flags_override_a_config_as_if_typed_with_its_own(cli, tmp_path, first, then, region):
    (tmp_path / "a.json").write_text(cli(f"run --json --episodes 2 {first}"))
    assert json.loads(cli(f"run --json --config a.json {then}"))["options"]["region"] == region


def test_compare_keeps_its_files_when_nobody_reads_its_table(tmp_path):
    line = [*COMMAND, "compare", "hand", "hold", "--episodes", "5", "--csv", tmp_path / "a.csv"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.close()
    assert len((tmp_path / "a.csv").read_text().splitlines()) == 6


@pytest.mark.parametrize("line", ["run --episodes 5", "compare hand hold --episodes 5"])
def test_results_can_be_printed_in_any_encoding(cli, line):
    assert cli(line).isascii()


def test_compare_prints_a_table_and_writes_a_plot_and_a_csv(cli, tmp_path):
    gap = keepaway.compare("hand", "hold", episodes=50).differences[1]
    assert f"{gap.mean:+.1f} +/- {gap.ci95:.1f}" in cli(
        "compare hand hold --episodes 50 --plot a.png --csv a.csv"
    )
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert len((tmp_path / "a.csv").read_text().splitlines()) == 51


def test_demo_sets_our_figure_beside_the_real_one(cli):
    ours = keepaway.run(episodes=200)
    printed = cli("demo --episodes 200")
    assert f"{ours.mean_length:.1f} +/- {ours.ci95:.1f}  107.1 +/- 3.9" in printed
    assert printed.isascii()


def test_params_lists_the_benchmarks_values(cli):
    assert {"ball_decay=0.94", "stamina_inc_max=3500", "min_dash_power=-100"} <= set(
        cli("params --preset v15").split()
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run --keepers clever", "choose from hand, hold, random"),
        ("run --keepers 40", "team sizes go in task"),
        ("run --task 40v2", "1 to 11"),
        ("run --region 0", "from 5 to 105"),
        ("run --region nan", "not nan"),
        ("run --params ball_decay=nan", "not nan"),
        ("run --params ball_decy=1", "did you mean ball_decay"),
        ("run --params ball_decay", "NAME=VALUE"),
        ("run --episodes 0", "from 1 to 100,000,000"),
        ("run --episodes 1000000000000", "from 1 to 100,000,000"),
        ("run --episodes many", "--episodes"),
        ("run --threads 0", "from 1 to"),
        ("run --seed -1", "from 0 to"),
        ("run --speed 3", "keepaway run --help"),
        ("run --config missing.json", "missing.json"),
        ("walk", "No such command"),
        ("compare", "POLICY"),
        ("compare hand --episodes 100000000 --plot a.doc", ".png"),
        ("compare hand --episodes 100000000 --csv nowhere/a.csv", "no folder nowhere"),
    ],
)
def test_bad_input_gets_one_line(cli, line, cause):
    (message,) = cli(line, status=2).splitlines()
    assert cause in message


@pytest.mark.parametrize(("text", "cause"), [("Mean length 5", "is not JSON"), ("[1]", "needs options")])
def test_a_wrong_config_file_is_named(cli, tmp_path, text, cause):
    (tmp_path / "a.json").write_text(text)
    assert cause in cli("run --config a.json", status=2)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("compiling", [False, True])
def test_ctrl_c_stops_a_long_run_without_a_traceback(compiling, monkeypatch, tmp_path):
    keepaway.run(episodes=1)
    if compiling:
        monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    line = [*COMMAND, "run", "--task", "11v11", "--episodes", "10000000"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        if compiling:
            assert "Compiling" in process.stderr.readline()
        time.sleep(3)
        process.send_signal(signal.SIGINT)
        try:
            out, errors = process.communicate(timeout=10)
        finally:
            process.kill()
    assert (process.returncode in (130, -signal.SIGINT), out, errors) == (True, "", "")
