"""A game's traffic with its players: their text in, and their messages out."""

from collections.abc import Callable
from typing import Any

from keepaway.rcss import compiled, overviews
from keepaway.rcss.game import NAMES, SIDES, Game
from keepaway.rcss.parsing import Request, Say, read_commands
from keepaway.rcss.post import NO_WORDS, SLOTS
from keepaway.records import zeros
from keepaway.sim.ball_play import BY_CHANCE
from keepaway.sim.commands import MOVE, Command
from keepaway.sim.endings import UNDER_WAY
from keepaway.sim.gaze import set_view
from keepaway.sim.hearing import OPPONENTS, TEAM_MATES
from keepaway.sim.modes import BEFORE_KICK_OFF, CALLS, NEW_EPISODE, call_name
from keepaway.sim.soccer.state import place_of
from keepaway.sim.soccer.touches import has_move_left
from keepaway.sim.state import CALL_TIME_SHIFT, LEFT, NOBODY
from keepaway.sim.survey import Scenery, Survey

ILLEGAL_COMMAND = "(error illegal_command_form)"
NO_COMPRESSION = "(warning compression_unsupported)"

Datagram = bytes | memoryview
Outlet = Callable[[Datagram], object]

_KINDS_OF_HEARING = {"partial", "complete", "p", "c"}


def datagram(text: str) -> bytes:
    return text.encode(errors="replace") + b"\0"


def type_news(game: Game, index: int, side: int) -> str:
    """Only its own side is told which type a player now has."""
    player = game.players[index]
    return f"(change_player_type {player.number}{f' {player.type_id}' * bool(player.side == side)})"


class Onlooker:
    """Is told what concerns more than the players. Those are known by their slots."""

    def hear_call(self, time: int, call: str) -> None: ...
    def hear_words(self, slot: int, words: str) -> None: ...
    def hear_request(self, slot: int, request: Request) -> None: ...
    def note_type(self, index: int) -> None: ...
    def note_step(self) -> None:
        """The clock has moved on, and the referee is yet to speak."""

    def note_ending(self, ending: int) -> None: ...
    def note_state(self) -> None:
        """The step is complete, and the players are yet to sense it."""


class Exchange:
    """Attributes:
    outlets: for each slot, what takes its datagrams. It must copy any that it keeps.
    """

    def __init__(self, game: Game, onlooker: Onlooker) -> None:
        self.game, self._onlooker = game, onlooker
        self._open_post()
        self.outlets: list[Outlet] = [len] * SLOTS
        self._survey = zeros(Scenery, 1), zeros(Survey, 1)
        self._said: list[list[bytes]] = [[] for _ in range(SLOTS)]
        self._told_all = [side for letter, side in SIDES.items() if game.values[f"fullstate_{letter}"]]

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: value for name, value in vars(self).items() if name not in ("_post", "_text", "_letters")
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._open_post()

    def _open_post(self) -> None:
        self._post = self.game.posts[0]
        self._text, self._letters = self._post.text.data, self._post.letters.reshape(-1, 4)

    def tell(self, slot: int, text: str) -> None:
        self.outlets[slot](datagram(text))

    def receive(self, slot: int, text: str, outcome: int = BY_CHANCE) -> bool:
        """Tell whether it was well formed. The commands ahead of a fault count."""
        game = self.game
        index = game.slots.index(slot)
        try:
            for command in read_commands(text):
                if isinstance(command, Command):
                    if command.kind == MOVE:
                        self._object_to_move(index, command.first)
                    if compiled.obey(*game.records, game.posts, index, *command, outcome):
                        self.pass_on_calls()
                elif isinstance(command, Say):
                    self._say(index, command.words)
                else:
                    self._answer(index, command)
        except ValueError:
            self.tell(slot, ILLEGAL_COMMAND)
            return False
        return True

    def step(self) -> None:
        """Play a cycle, and send all that follows it but the pictures."""
        game, world = self.game, self.game.world
        compiled.step(*game.records, game.posts)
        self._onlooker.note_step()
        self.pass_on_calls()
        if not game.is_soccer and world.ending != UNDER_WAY:
            self._onlooker.note_ending(int(world.ending))
            self.call(CALLS[NEW_EPISODE], world.time)
            compiled.start_episode(*game.records)
        self._onlooker.note_state()
        self._deliver(compiled.write_bodies(game.records[0], game.players, game.posts, world.time))
        for side in self._told_all:
            own, other = game.score[place_of(side)], game.score[place_of(-side)]
            mode = CALLS.index(game.mode)
            self._deliver(overviews.write_full_states(*game.records, game.posts, side, mode, own, other))
        self._deliver(compiled.write_words(*game.records, game.posts, NOBODY))
        for words in self._said:
            words.clear()

    def send_pictures(self, free_running: int, synchronous: int) -> None:
        """Let so many opportunities pass for eyes of each kind."""
        if free_running or synchronous:
            records = *self.game.records, self.game.posts, *self._survey
            self._deliver(compiled.write_pictures(*records, free_running, synchronous))

    def global_view(self, version: int) -> str:
        return self._written(overviews.write_global_view(*self.game.records, self.game.posts, version))

    def show(self, version: int) -> str:
        return self._written(overviews.write_show(*self.game.records, self.game.posts, version))

    def pass_on_calls(self) -> None:
        world = self.game.world
        if count := world.call_count:
            calls, world.call_count = world.calls[:count].tolist(), 0
            for time, call in (divmod(stamped, 1 << CALL_TIME_SHIFT) for stamped in calls):
                self.call(call_name(call), time)

    def call(self, call: str, time: int) -> None:
        for slot in self.game.slots:
            self.tell(slot, f"(hear {time} referee {call})")
        self._onlooker.hear_call(time, call)

    def announce_type(self, index: int) -> None:
        for slot, player in zip(self.game.slots, self.game.players, strict=True):
            if player.version >= 7:
                self.tell(slot, type_news(self.game, index, player.side))
        self._onlooker.note_type(index)

    def _written(self, end: int) -> str:
        return str(self._text[:end], "ascii")

    def _deliver(self, count: int) -> None:
        text, outlets = self._text, self.outlets
        for slot, start, end, words in self._letters[:count].tolist():
            if words == NO_WORDS:
                outlets[slot](text[start:end])
            else:
                which, speaker = divmod(words, SLOTS)
                is_bare = self.game.oldest_version < 7 and self._post.bench[slot].version < 7
                form = b"%b%b)\0" if is_bare else b'%b"%b")\0'
                outlets[slot](form % (text[start:end], self._said[speaker][which]))

    def _say(self, index: int, words: str) -> None:
        game, slot = self.game, self.game.slots[index]
        if compiled.say(game.records[0], game.players, game.posts, index, len(words)):
            self._said[slot].append(words.encode())
            if game.oldest_version < 8:
                self._deliver(compiled.write_words(*game.records, game.posts, index))
            self._onlooker.hear_words(slot, words)

    def _object_to_move(self, index: int, x: float) -> None:
        game, player = self.game, self.game.players[index]
        if player.acted:
            return
        if game.world.mode == BEFORE_KICK_OFF and game.values["forbid_kick_off_offside"]:
            if x >= -player.type.player_size:
                self.tell(game.slots[index], "(warning moving_to_opponent_field)")
        elif game.is_soccer and game.soccer.catcher == index and not has_move_left(game.soccer):
            self.tell(game.slots[index], "(error too_many_moves)")

    def _answer(self, index: int, request: Request) -> None:
        game, slot, player = self.game, self.game.slots[index], self.game.players[index]
        match request.name:
            case "sense_body":
                alone = game.players[index : index + 1]
                self._deliver(compiled.write_bodies(game.records[0], alone, game.posts, game.world.time))
            case "synch_see":
                player.eyes.synchronous = True
                set_view(game.params, player.eyes, player.eyes.width, False)
                self.tell(slot, "(ok synch_see)")
            case "gaussian_see":
                player.eyes.gaussian = True
                self.tell(slot, "(ok gaussian_see)")
            case "score":
                self.tell(slot, "(score {} {} {})".format(game.world.time, *game.score[:: player.side]))
            case "compression":
                self.tell(slot, NO_COMPRESSION)
            case "clang":
                self.tell(slot, "(ok clang (ver {} {}))".format(*request.words))
            case "attentionto":
                self._attend(index, *request.words)
            case "ear":
                self._set_ear(index, *request.words)
        self._onlooker.hear_request(slot, request)

    def _side_named(self, word: str, own: int) -> int:
        """0 if there is none."""
        sides = {name: side for side, name in self.game.teams.items()} | SIDES
        return (sides | {"our": own, "opp": -own, "left": LEFT, "right": -LEFT}).get(word, 0)

    def _attend(self, index: int, team: str = "", shirt: str = "0") -> None:
        game, line = self.game, self._post.lines[self.game.slots[index]]
        side = self._side_named(team, game.players[index].side) if team else 0
        name = f"{'lr'[place_of(side)]}{int(shirt)}"
        if not team or (side and name in game.names and name != NAMES[game.slots[index]]):
            line.attention, line.attentions = side * int(shirt), line.attentions + 1

    def _set_ear(self, index: int, switch: str, *words: str) -> None:
        own, slot = self.game.players[index].side, self.game.slots[index]
        kinds = {word[0] for word in words if word in _KINDS_OF_HEARING} or {"p", "c"}
        teams, line = 1 << TEAM_MATES | 1 << OPPONENTS, self._post.lines[slot]
        for word in set(words) - _KINDS_OF_HEARING:
            if not (side := self._side_named(word, own)):
                self.tell(slot, f"(error no team with name {word})")
                return
            teams = 1 << (TEAM_MATES if side == own else OPPONENTS)
        if "c" in kinds:
            line.deaf_to = line.deaf_to & ~teams if switch == "on" else line.deaf_to | teams
        if "p" in kinds:
            line.notices = line.notices | teams if switch == "on" else line.notices & ~teams
