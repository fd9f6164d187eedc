"""The simulation's kernels, as entries that an `Exchange` can call from Python.

Parameters and world come as arrays of one, which numba takes in several times faster than a bare record.
"""

from keepaway.jit import entry
from keepaway.rcss.messages import write_others_words, write_own_words, write_see, write_sense_body
from keepaway.rcss.post import SLOTS, Post, empty, slot_of
from keepaway.records import Rows
from keepaway.sim import collisions, commands, cycle, keepaway_referee
from keepaway.sim.field import LANDMARK_COUNT
from keepaway.sim.gaze import pictures_due
from keepaway.sim.hearing import carry_voices, speak
from keepaway.sim.modes import is_live
from keepaway.sim.params import Params
from keepaway.sim.soccer import clock, restarts
from keepaway.sim.soccer.state import SoccerWorld, is_on_pitch
from keepaway.sim.state import NOBODY, Players, World
from keepaway.sim.survey import Scenery, Survey, aim, carry_out, lay_out, round_off
from keepaway.sim.vision import look

MOST_MESSAGES = 16  # Of one player in a cycle.

_WHOLE_BODY = commands.DASH, commands.TURN, commands.KICK, commands.TACKLE, commands.CATCH, commands.MOVE


@entry
def open_game(params: Rows[Params], world: Rows[World], players: Players, seed: int) -> None:
    cycle.open_game(params[0], world[0], players, seed, 0)


@entry
def obey(
    params: Rows[Params],
    world: Rows[World],
    players: Players,
    posts: Rows[Post],
    index: int,
    kind: int,
    first: float,
    second: float,
    outcome: int,
) -> int:
    """Count the calls that the referee has made."""
    line, is_for_body = posts[0].lines[slot_of(players[index])], kind in _WHOLE_BODY
    line.ignored += is_for_body and line.commanded
    line.commanded |= is_for_body or kind in (commands.DASH_LEFT_LEG, commands.DASH_RIGHT_LEG)
    commands.obey(params[0], world[0], players, index, commands.Command(kind, first, second), outcome)
    return world[0].call_count


@entry
def step(params: Rows[Params], world: Rows[World], players: Players, posts: Rows[Post]) -> None:
    for player in players:
        line = posts[0].lines[slot_of(player)]
        line.idle += is_live(world[0].mode) and is_on_pitch(player) and not (line.commanded or player.acted)
        line.commanded = False
    cycle.step(params[0], world[0], players)


@entry
def resolve_collisions(params: Rows[Params], world: Rows[World], players: Players) -> None:
    collisions.resolve_collisions(params[0], world[0], players, world[0])


@entry
def change_mode(params: Rows[Params], world: Rows[SoccerWorld], players: Players, mode: int) -> None:
    restarts.change_mode(params[0], world[0], players, mode)


@entry
def kick_off(params: Rows[Params], world: Rows[SoccerWorld], players: Players) -> None:
    clock.kick_off(params[0], world[0], players)


@entry
def start_episode(params: Rows[Params], world: Rows[World], players: Players) -> None:
    keepaway_referee.start_episode(params[0], world[0], players, world[0].physics)


@entry
def drop_ball(params: Rows[Params], world: Rows[SoccerWorld], players: Players) -> None:
    restarts.award_drop_ball(params[0], world[0], players)


@entry
def write_pictures(
    params: Rows[Params],
    world: Rows[World],
    players: Players,
    posts: Rows[Post],
    scenery: Rows[Scenery],
    survey: Rows[Survey],
    free_running: int,
    synchronous: int,
) -> int:
    """Let some opportunities pass. Like the other writers, it counts the letters that it leaves."""
    post = posts[0]
    empty(post)
    lay_out(world[0], players, scenery[0])
    for index in range(len(players)):
        player, line = players[index], post.lines[slot_of(players[index])]
        for _ in range(pictures_due(player.eyes, free_running, synchronous) * is_on_pitch(player)):
            aim(params[0], player, survey[0])
            carry_out(params[0], players, index, scenery[0], survey[0])
            round_off(params[0], players, survey[0])
            line.sightings = look(
                params[0], world[0], players, index, survey[0], LANDMARK_COUNT, line.picture
            )
            line.has_new_picture = True
            write_see(post, world[0].time, player, line)
    return post.count


@entry
def write_bodies(params: Rows[Params], players: Players, posts: Rows[Post], time: int) -> int:
    empty(posts[0])
    for player in players:
        if is_on_pitch(player):
            write_sense_body(posts[0], params[0], time, player)
    return posts[0].count


@entry
def say(params: Rows[Params], players: Players, posts: Rows[Post], index: int, characters: int) -> bool:
    line = posts[0].lines[slot_of(players[index])]
    said = line.said < MOST_MESSAGES and speak(params[0], players[index], characters)
    carry_voices(params[0], players, said << index)
    line.said += said
    return said


@entry
def write_words(
    params: Rows[Params], world: Rows[World], players: Players, posts: Rows[Post], speaker: int
) -> int:
    """What old versions hear of a `speaker` at once, or with NOBODY what the others hear after a step."""
    post, at_once = posts[0], speaker != NOBODY
    empty(post)
    for index in range(len(players)):
        listener = players[index]
        if (listener.version < 8) == at_once and is_on_pitch(listener):
            if index == speaker or not at_once:
                write_own_words(
                    post, world[0].time, listener, (post.lines[slot_of(listener)].said - 1) * at_once
                )
            write_others_words(post, params[0], world[0], players, listener)
    for slot in range(0 if at_once else SLOTS):
        post.lines[slot].said = 0
    return post.count
