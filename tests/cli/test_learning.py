"""`imitate` and `score` as they are typed."""

import json
import shlex
import shutil

import pytest

import keepaway
from keepaway.cli.commands import dispatch


@pytest.fixture(autouse=True)
def _games(hand_trace, tmp_path):
    shutil.copytree(hand_trace, tmp_path / "games")


def test_flags_give_what_python_gives(cli, tmp_path):
    flags = (
        "--players 0,keeper_2 --episodes 2:6 --method tree --representation qsr --history 2 --time collapsed"
    )
    report = json.loads(
        cli(f"imitate games -o c.npz --json --seed 3 {flags} --calculi sectors=8,rings=1,3,9,qtc=off")
    )
    recipe = {"method": "tree", "representation": "qsr", "history": 2, "time": "collapsed", "seed": 3}
    calculi = {"sectors": 8, "rings": [1, 3, 9], "qtc": None}
    clone = keepaway.imitate("games", players=[0, 2], episodes=slice(2, 6), calculi=calculi, **recipe)
    assert (tmp_path / "c.npz").read_bytes() == clone.content
    assert report["hash"] == json.loads(cli("info c.npz --json"))["hash"] == clone.digest


def test_the_advised_command_plays_the_clones_game_and_can_be_repeated(cli, capsys, tmp_path):
    flags = "--task 4v2 --region 24x18 --vision cone --preset v15 --params ball_decay=0.9"
    cli(f"run {flags} --episodes 9 --record odd")
    assert dispatch(["imitate", "odd", "-o", "my clone.npz", "--players", "1", "--per-player"]) == 0
    printed = capsys.readouterr()
    assert "Learning from recorded beliefs..." in printed.err
    assert dispatch([*shlex.split(printed.out.partition("keepaway ")[2]), "--json", "--episodes", "20"]) == 0
    result = capsys.readouterr().out
    game = json.loads(cli("info odd --json"))["options"] | {
        "keepers": ["hand", "my clone.npz", "hand", "hand"]
    }
    assert json.loads(result)["options"] == game
    (tmp_path / "result.json").write_text(result)
    assert json.loads(cli("run --config result.json --json"))["cycles"] == json.loads(result)["cycles"]


def test_score_prints_a_table_and_draws_the_confusions(cli, tmp_path):
    cli("imitate games --episodes :15 -o c.npz")
    report = json.loads(cli("score c.npz games --episodes 15: --json"))
    assert {"accuracy", "macro_f1", "mcc", "per_class"} <= report.keys()
    printed = cli("score c.npz games --episodes 15: --plot c.png")
    assert f"Accuracy     {report['accuracy']:.3f}" in printed
    assert f"{report['per_class']['kick']['f1']:.3f}" in printed
    assert (tmp_path / "c.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("imitate games", "Missing option"),
        ("imitate games -o c.npz --calculi 8", "NAME=VALUE"),
        ("imitate nothing -o c.npz", "there is no file or folder"),
        ("run --keepers nothing.npz", "there is no file nothing.npz"),
        ("score hand games --plot c.bmp", "plot's format"),
    ],
)
def test_mistakes_get_one_line(cli, line, message):
    (error,) = [text for text in cli(line, status=2).splitlines() if not text.endswith("...")]
    assert message in error


def test_train_reports_its_result_beside_the_teachers(cli):
    printed = cli(
        "train --from hand --method sarsa --hours 1 --set alpha=0.01,epsilon=0 -o a.npz --plot c.svg"
    )
    assert "for hand, so" in printed
    assert "keepaway run --keepers a.npz" in printed
    assert "sarsa, from hand, with seed 0" in cli("info a.npz")
    report = json.loads(cli("train --resume -o a.npz --hours 2 --json"))
    assert (report["settings"]["alpha"], len(report["curve"])) == (0.01, 3)
    assert "--keepers m.npz,hold,hand" in cli(
        "train --keepers agent,hold,hand --method sarsa --steps 9 -o m.npz"
    )
    assert "--set takes NAME=VALUE" in cli("train -o b.npz --set alpha", status=2)
