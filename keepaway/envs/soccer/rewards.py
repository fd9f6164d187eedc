"""Soccer's reward. Each term is a function of the state, and a step pays by how much that has grown."""

from keepaway.envs import accounts
from keepaway.envs.soccer.seats import SoccerEpisode, SoccerSetup, Weights
from keepaway.jit import kernel
from keepaway.overrides import overrides
from keepaway.sim.field import HALF_LENGTH
from keepaway.sim.geometry import length
from keepaway.sim.soccer.state import SoccerWorld
from keepaway.sim.state import LEFT, Player, Players


@kernel
def worth(weights: Weights, world: SoccerWorld, player: Player) -> float:
    ball, side = world.ball.pos, player.side
    lead: int = world.score[0] - world.score[1]
    # Half-field defenders have no goal to attack, and gain what the attackers lose.
    attacker = LEFT if world.half_field else side
    total = side * (weights.goal * lead + weights.win * world.winner + weights.possession * world.possession)
    total -= weights.ball_to_goal * side * attacker * length(attacker * HALF_LENGTH - ball)
    return total - weights.to_ball * length(ball - player.pos) + weights.kick * player.counts.kick


@overrides(accounts.pay, SoccerEpisode)
def _pay(
    setup: SoccerSetup, episode: SoccerEpisode, world: SoccerWorld, players: Players, slot: int
) -> float:
    before, episode.worths[slot] = episode.worths[slot], worth(setup.weights, world, players[slot])
    return float(episode.worths[slot] - before)
