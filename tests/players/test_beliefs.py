"""Beliefs in play: as good as the real players', and no better than their senses allow."""

from collections import defaultdict

import numpy as np
import pytest

from keepaway.envs.batch import Batch
from keepaway.envs.options import check_options
from keepaway.sim.task import player_names


def new_batch(vision, episode, **options):
    batch = Batch(check_options({"keepers": "hand", "vision": vision, **options}, agents=False), 1)
    batch.start(0, [episode])
    batch.advance(0)
    return batch


def keepers_errors(vision, episodes):
    samples = defaultdict(list)
    for episode in range(episodes):
        batch = new_batch(vision, episode)
        while not batch.advance(1):
            ball, truth, time = (
                batch.worlds["ball"]["pos"][0],
                batch.players["pos"][0],
                batch.worlds["time"][0],
            )
            tracks, balls = batch.tracks[0, :3], batch.minds["ball"][0, :3]
            errors, known = np.abs(tracks["pos"] - truth), tracks["age"] <= 12
            if time >= 2:
                samples["self"] += errors.diagonal().tolist()
                samples["ball"] += np.abs(balls["pos"] - ball)[balls["age"] <= 10].tolist()
                samples["takers"] += errors[:, 3:][known[:, 3:]].tolist()
                samples["mates unknown"] += (~known[:, :3][~np.eye(3, dtype=bool)]).tolist()
    return {name: np.mean(values) for name, values in samples.items()}


# Mean errors in metres of the benchmark's own players. See docs/fidelity.md.
@pytest.mark.parametrize(
    ("vision", "real"),
    [
        ("360", {"ball": 0.300, "takers": 0.361, "mates unknown": 0}),
        ("cone", {"ball": 0.423, "takers": 0.937, "mates unknown": 0.116}),
        ("true", {"ball": 0, "takers": 0, "mates unknown": 0}),
    ],
)
def test_keepers_are_as_wrong_as_the_real_ones(vision, real):
    errors = keepers_errors(vision, 150 if vision == "cone" else 40)
    assert errors.pop("self") < 0.1
    assert errors == pytest.approx(real, rel=0.15, abs=1e-3)


def test_what_is_out_of_sight_leaves_no_mark_on_beliefs():
    def first_beliefs(taker_at):
        places = [(0, 0, 0), (6, 0), (6, 2), (8, -1), (taker_at.real, taker_at.imag)]
        batch = new_batch("cone", 1, starts=dict(zip(player_names("keepaway", (3, 2)), places, strict=True)))
        return batch.tracks[0, 0].tobytes(), batch.tracks["age"][0, 0] == 0

    (behind, seen), (farther_behind, _), (ahead, _) = map(first_beliefs, (-5, -9 + 2j, 9))
    assert seen.tolist() == [True, True, True, True, False]
    assert behind == farther_behind != ahead
