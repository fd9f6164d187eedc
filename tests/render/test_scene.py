import pytest

from keepaway.apps.run import check_headless
from keepaway.envs.games import Games


def after(cycles, **options):
    games = Games(check_headless(options), 1)
    games.batch.start(0, 0)
    games.advance(cycles)
    return games


@pytest.mark.parametrize("viewer", [0, 3, 4, 6])
def test_true_beliefs_lie_on_the_truth_for_either_team(viewer):
    scene = after(9, task="4v3", vision="true").scene(0, viewer)
    truth = {None: scene.ball} | {slot: player.pos for slot, player in enumerate(scene.players)}
    assert {ghost.player: ghost.pos for ghost in scene.view.ghosts} == pytest.approx(truth)


def test_what_a_player_has_never_seen_has_no_ghost():
    starts = {"ball": (5, 0), "keeper_0": (-5, 0, 0), "taker_0": (0, 0, 180)}
    view = after(0, task="1v1", vision="cone_sync", starts=starts).scene(0, 1).view
    assert view.angle == 120
    assert None not in {ghost.player for ghost in view.ghosts}


def test_players_are_named_as_agents():
    assert [player.name for player in after(0, task="2v1").scene().players] == [
        "keeper_0",
        "keeper_1",
        "taker_0",
    ]
