"""From a seat's script or action to the commands that its player sends."""

from keepaway.envs.seats import Game, Seat, Setup, action_of
from keepaway.jit import kernel
from keepaway.players.command_box import read_commands
from keepaway.players.features import Row
from keepaway.players.mind import Mind, Tracks
from keepaway.players.model import Model
from keepaway.players.skills import SKILL_COUNT, perform, plan, size_up
from keepaway.players.talk import compose_report
from keepaway.policies.interface import COMMANDS, SKILLS
from keepaway.policies.roles import scripted_skill
from keepaway.sim.ball_play import kick
from keepaway.sim.commands import DASH, KICK, TURN, Command
from keepaway.sim.geometry import clamp
from keepaway.sim.hearing import say
from keepaway.sim.running import dash, turn, turn_neck


@kernel
def act(setup: Setup, seat: Seat, game: Game, index: int, features: Row) -> None:
    model, mind, tracks = setup.model, game.minds[index], game.tracks[index]
    if seat.level == COMMANDS:
        command, neck = read_commands(model, action_of(game, seat))
    else:
        situation, answer = size_up(model, mind, tracks), int(game.actions[seat.action_start])
        plan(model, mind, tracks, situation)
        if seat.level == SKILLS:
            skill = int(seat.skills[situation * SKILL_COUNT + answer])
        else:
            skill = scripted_skill(model, mind, tracks, situation, seat.script, answer, features)
        command, neck = whole_commands(model, mind, tracks, situation, skill)
    _send(setup, game, index, command, neck)


@kernel
def whole_commands(
    model: Model, mind: Mind, tracks: Tracks, situation: int, skill: int
) -> tuple[Command, float]:
    """A skill's commands, cut to whole numbers as the benchmark's players send them."""
    wish, neck = perform(model, mind, tracks, situation, skill)
    return Command(wish.kind, float(int(wish.first)), float(int(wish.second))), float(int(neck))


@kernel
def _send(setup: Setup, game: Game, index: int, command: Command, neck: float) -> None:
    params, world, player, mind = setup.model.params, game.world, game.players[index], game.minds[index]
    mind.sent_kind, mind.sent_first, mind.sent_second = command
    mind.sent_neck = clamp(neck, params.minneckang - mind.neck, params.maxneckang - mind.neck)
    # Not `commands.obey`, so that commands which these players never send are not compiled.
    if command.kind == DASH:
        dash(params, player, command.first, command.second)
    elif command.kind == TURN:
        turn(params, world, player, command.first)
    elif command.kind == KICK:
        kick(params, world, player, command.first, command.second)
    if neck != 0.0:
        turn_neck(params, player, neck)
    if not setup.true_vision:
        compose_report(setup.model, mind, game.tracks[index], command)
        if mind.report.characters:
            say(params, game.players, index, mind.report.characters)
