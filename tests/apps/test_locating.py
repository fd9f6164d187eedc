"""A simulation records both the percepts and the truth."""

import numpy as np
import pytest

import keepaway
from keepaway.apps.locating import locate
from keepaway.observers import load_trace
from keepaway.observers.frames import Frames
from keepaway.observers.schema import as_table

GOAL_WIDTH = 14.02


@pytest.fixture(scope="module")
def frames(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locating")
    keepaway.run(
        episodes=4, region=(105, 68), vision="cone_sync", max_cycles=150, record=folder, percepts=True
    )
    return load_trace(folder).frames()


def without(frames, unseen, rows=slice(None)):
    """keeper_0's percepts, less the columns that `unseen` picks."""
    columns = {name: frames[name] for name in frames.columns if name.startswith("keeper_0_senses_")}
    for name in filter(unseen, columns):
        columns[name][rows] = np.nan
    table = as_table(columns)
    return Frames(frames.header, len(table), lambda: table)


def errors(frames, seen, player="keeper_0"):
    """In metres and degrees, over the frames with a new picture that gave a pose."""
    poses = locate(seen, player, GOAL_WIDTH)
    rows = poses.fresh & (frames[f"{player}_senses_self_picture_age"] == 0)
    assert rows.sum() > 20
    face = frames[f"{player}_body"] + frames[f"{player}_neck"]
    metres = abs(poses.pos - frames[f"{player}_x"] - 1j * frames[f"{player}_y"])
    return metres[rows], abs((poses.face - face + 180) % 360 - 180)[rows]


@pytest.mark.parametrize("player", ["keeper_0", "keeper_2", "taker_1"])
def test_a_player_of_either_side_is_placed_in_field_coordinates(frames, player):
    metres, degrees = errors(frames, frames, player)
    assert metres.mean() < 0.2
    assert metres.max() < 1
    assert degrees.max() < 2


@pytest.mark.parametrize(
    "unseen",
    [lambda name: "_senses_l_" in name, lambda name: "_senses_l_" not in name and "_f_c_d" not in name],
    ids=["landmarks alone", "one landmark and a line"],
)
def test_less_is_enough(frames, unseen):
    metres, degrees = errors(frames, without(frames, unseen))
    assert max(metres.mean(), degrees.mean()) < 1


def test_with_too_little_the_last_pose_is_kept(frames):
    rows = [*range(5), *range(40, 50)]
    poses = locate(without(frames, lambda name: "_senses_l_" not in name, rows), "keeper_0", GOAL_WIDTH)
    assert not poses.fresh[rows].any()
    assert np.isnan(poses.face[:5]).all()
    assert {*zip(poses.pos[40:50], poses.face[40:50], strict=True)} == {(poses.pos[39], poses.face[39])}
