"""Soccer's versions of the records that the loop plays on."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from keepaway.envs.seats import Desk, Episode, Seat, Setup
from keepaway.players.model import Model, make_model
from keepaway.players.soccer.mind import SoccerMind
from keepaway.records import DTYPES, Fixed, Record
from keepaway.sim.params import Physique
from keepaway.sim.soccer.state import SoccerWorld
from keepaway.sim.state import MAX_TEAM_SIZE

BySeat = Annotated[NDArray[np.float64], Fixed(2 * MAX_TEAM_SIZE)]


class Weights(Record):
    """What each term of the reward pays."""

    goal: float
    win: float
    ball_to_goal: float  # For each metre.
    to_ball: float
    possession: float  # For each cycle.
    kick: float


class SoccerSetup(Setup):
    new_world: SoccerWorld
    weights: Weights
    in_play: bool  # Whether a match begins with the ball in play, and not with a kick-off.


class SoccerSeat(Seat):
    new_mind: SoccerMind
    model: Model  # With the physique of its player's type.


class SoccerEpisode(Episode):
    lined_up_at: int
    last_mode: int
    last_time: int
    stoppage: int
    # For each seat, the sum of the reward's terms: at the start, and when it was last paid.
    first_worths: BySeat
    worths: BySeat


class SoccerDesk(Desk):
    mind: SoccerMind


def fit_model(setup: Any, seat: Any) -> None:
    """Have a seat's model follow its player's type."""
    params = setup.model.params.copy()
    for name in DTYPES[Physique].names or ():
        params[name] = seat.new_player.type[name]
    seat.model = make_model(params)
