"""From a seat's script or action to the commands that its player sends."""

from keepaway.envs.seats import NO_SKILL, Desk, Game, Seat, Setup, action_of, model_of, percepts_of
from keepaway.hints import rarely
from keepaway.jit import kernel, pasted
from keepaway.lanes import toward_zero
from keepaway.overrides import overridable
from keepaway.players.command_box import read_commands
from keepaway.players.mind import Mind, Tracks, last_sent
from keepaway.players.model import Model
from keepaway.players.percepts import is_fresh
from keepaway.players.skills import SKILL_COUNT, perform, plan, size_up
from keepaway.players.talk import compose_report
from keepaway.plugs import call
from keepaway.policies.choices import PLUGGED
from keepaway.policies.interface import COMMANDS, MACRO, SKILLS
from keepaway.policies.roles import choice_of, must_choose, scripted_skill
from keepaway.records import Rows
from keepaway.sim.ball_play import kick
from keepaway.sim.commands import DASH, KICK, NOTHING, TURN, Command
from keepaway.sim.geometry import clamp
from keepaway.sim.hearing import carry_voices, speak
from keepaway.sim.params import Params
from keepaway.sim.running import dash, turn, turn_neck
from keepaway.sim.state import Players, World, is_playing


@pasted
def act(setup: Setup, seats: Rows[Seat], game: Game, desk: Desk) -> None:
    """Send every player's commands for this cycle."""
    model, params, first = setup.model, setup.model.params, first_to_act(game.world, game.minds[0].team_size)
    for place in range(first, first + len(seats)):
        index = place - len(seats) if place >= len(seats) else place
        command, neck = choose_commands(setup, seats[index], game, index, desk)
        send(params, game.world, game.players, index, game.minds[index], command, neck)
    if not setup.true_vision:
        speakers = 0
        for index in range(len(seats)):
            mind = game.minds[index]
            compose_report(model, mind, game.tracks[index], last_sent(mind))
            player = game.players[index]
            speakers |= (
                speak(params, player, mind.report.characters) & is_playing(game.world, player)
            ) << index
        carry_voices(params, game.players, speakers)


@pasted
def choose_commands(setup: Setup, seat: Seat, game: Game, index: int, desk: Desk) -> tuple[Command, float]:
    """The body's and the neck's. The mind notes them, to predict from."""
    params, mind = setup.model.params, game.minds[index]
    command, neck = _commands(model_of(setup, seat), seat, game, index, desk)
    desk.deeds.necks[index] = neck
    mind.sent_kind, mind.sent_first, mind.sent_second = command
    mind.sent_neck = clamp(neck, params.minneckang - mind.neck, params.maxneckang - mind.neck)
    return command, neck


@overridable
def first_to_act(world: World, left_size: int) -> int:
    return 0


@overridable
def bare_commands(model: Model, seat: Seat, game: Game, index: int) -> tuple[Command, float]:
    """Those of a seat that uses no skills."""
    return read_commands(model, action_of(game, seat))


@pasted
def _commands(model: Model, seat: Seat, game: Game, index: int, desk: Desk) -> tuple[Command, float]:
    mind, tracks = game.minds[index], game.tracks[index]
    if seat.level == COMMANDS:
        desk.deeds.skills[index] = desk.deeds.choices[index] = NO_SKILL
        if rarely(seat.paced) and not _is_due(seat, game, index):
            return Command(NOTHING, 0.0, 0.0), 0.0
    if rarely(seat.script == PLUGGED) and (
        seat.level != MACRO or must_choose(mind, tracks, size_up(model, mind, tracks))
    ):
        if seat.hands_percepts:
            call(seat.pilot, model, mind, tracks, action_of(game, seat), percepts_of(game, seat))
        else:
            call(seat.pilot, model, mind, tracks, action_of(game, seat))
    if seat.level == COMMANDS:
        return bare_commands(model, seat, game, index)
    situation, answer = size_up(model, mind, tracks), int(game.actions[seat.action_start])
    plan(model, mind, tracks, situation)
    if seat.level == SKILLS:
        skill = int(seat.skills[situation * SKILL_COUNT + answer])
    else:
        skill = scripted_skill(model, mind, tracks, situation, seat.script, answer, desk.sheet)
    desk.deeds.skills[index] = skill
    desk.deeds.choices[index] = choice_of(mind, skill) if must_choose(mind, tracks, situation) else NO_SKILL
    return whole_commands(model, mind, tracks, situation, skill)


@kernel
def _is_due(seat: Seat, game: Game, index: int) -> bool:
    if game.players[index].eyes.synchronous:
        return is_fresh(percepts_of(game, seat))
    return game.minds[index].sent_kind == NOTHING


@pasted
def whole_commands(
    model: Model, mind: Mind, tracks: Tracks, situation: int, skill: int
) -> tuple[Command, float]:
    """A skill's commands, cut to whole numbers as the benchmark's players send them."""
    wish, neck = perform(model, mind, tracks, situation, skill)
    return Command(wish.kind, toward_zero(wish.first), toward_zero(wish.second)), toward_zero(neck)


@overridable
def send(
    params: Params, world: World, players: Players, index: int, mind: Mind, command: Command, neck: float
) -> None:
    player = players[index]
    # Not `commands.obey`, so that commands which these players never send are not compiled.
    if command.kind == DASH:
        dash(params, player, command.first, command.second)
    elif command.kind == TURN:
        turn(params, world, player, command.first)
    elif command.kind == KICK:
        kick(params, world, player, command.first, command.second)
    turn_neck(params, player, neck)
