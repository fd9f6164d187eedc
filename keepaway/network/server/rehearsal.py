"""Compiling ahead of the clients, who would give up on a server that paused for it."""

from copy import deepcopy

from keepaway.rcss import compiled
from keepaway.rcss.exchange import Exchange, Onlooker
from keepaway.rcss.game import Game
from keepaway.rcss.trainer import Trainer
from keepaway.sim.state import LEFT


def rehearse(real: Game) -> None:
    """Call every entry that a game can need, on a copy."""
    game = deepcopy(real)
    exchange = Exchange(game, Onlooker())
    game.name_team(LEFT, "Left")
    game.admit("l1", 19, False)
    Trainer(exchange).obey("(start)(change_mode play_on)(move (player Left 1) 0 0)")
    exchange.receive(0, '(turn 0)(say "a")')
    exchange.step()
    exchange.send_pictures(1, 1)
    exchange.global_view(0)
    exchange.show(6)
    if game.is_soccer:
        compiled.drop_ball(*game.records)
