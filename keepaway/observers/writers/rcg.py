"""The game log, in version 6."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway.observers.frames import Frames
from keepaway.observers.schema import BALL_PARTS, COUNTERS, STATE_PARTS, Header, Member
from keepaway.observers.views import normal_view_width
from keepaway.observers.writers.clock import Stretch
from keepaway.observers.writers.excerpt import UNFINISHED, Excerpt
from keepaway.observers.writers.pieces import Piece, joined, numbers, only, significant, spaced, spelled
from keepaway.rcss.settings import TYPE_FIELDS
from keepaway.sim.params import DEFAULTS
from keepaway.sim.state import LEFT, MAX_TEAM_SIZE, RIGHT
from keepaway.sim.task import KEEPAWAY

_METRE_DECIMALS, _DEGREE_DECIMALS = 4, 3
_SIDE_LETTERS = {LEFT: "l", RIGHT: "r"}
_BENCH_SPACING, _BENCH_Y = 3, -37
_LONGEST_NAME = 31  # The monitor reads no more of a team's name.
_NO_DATE = "197001010000"  # The result record must have one, and a trace has none.

_ENERGY = {
    "stamina": "stamina_max",
    "effort": "effort_init",
    "recovery": "recover_init",
    "capacity": "stamina_capacity",
}
_FROM_LOGS = ("type", "view_width", "view_low", "focus_distance", "focus_direction", "arm_x", "arm_y")
_PARTS = (*STATE_PARTS, *_FROM_LOGS, "attention", *(f"count_{name}" for name in COUNTERS))


def team_names(header: Header) -> dict[int, str]:
    """As single words that are different. The server calls a missing team "null"."""
    left, right = (re.sub(r'[^!-~]|[()"\\:]', "_", name or "null")[:_LONGEST_NAME] for name in header.teams)
    if left == right != "null":
        right = right[: _LONGEST_NAME - 2] + ("-r" if not right.endswith("-r") else "-2")
    return {LEFT: left, RIGHT: right}


class GameLogText:
    """Ask for the `opening`, the `lines` of each stretch in turn, and the `closing`."""

    def __init__(self, excerpt: Excerpt) -> None:
        self._excerpt, self._header = excerpt, excerpt.header
        self._teams = team_names(self._header)
        self._params = DEFAULTS | self._header.server_params
        self._view_width = normal_view_width(self._header, self._params["visible_angle"])
        self._counts = Counter[tuple[str, str]]()
        self._latest: dict[str, Any] = {"mode": "", "left_score": -1, "right_score": -1}
        self._end = 0
        members = [Member(side, number) for side in (LEFT, RIGHT) for number in range(MAX_TEAM_SIZE)]
        self._absent = {
            member: None
            if member.name(self._header.game) in self._header.players
            else self._player(None, member)
            for member in members
        }

        state = [f"ball_{part}" for part in BALL_PARTS]
        excerpt.trace.require(*state)
        parts = _PARTS + (("command", "obeyed") if self._header.source == "simulation" else ())
        wanted = [*self._latest, *(f"{player}_{part}" for player in self._header.players for part in parts)]
        self.columns = state + [name for name in wanted if name in excerpt.trace]

    def opening(self) -> str:
        header = self._header
        records = [
            ("server_param", dict(sorted(header.server_params.items()))),
            ("player_param", dict(sorted(header.player_params.items()))),
            *(
                ("player_type", {name: values[name] for name in TYPE_FIELDS if name in values} | values)
                for values in header.player_types
            ),
        ]
        return "ULG6\n" + "".join(f"({name} {_settings(values)})\n" for name, values in records if values)

    def lines(self, stretch: Stretch) -> Piece:
        frames, time = stretch.frames, numbers(stretch.time)
        self._end = int(stretch.end[-1] if stretch.closes[-1] else stretch.time[-1])
        ball = spaced(*(numbers(frames[f"ball_{part}"], _METRE_DECIMALS) for part in BALL_PARTS))
        players = [text or self._player(frames, member) for member, text in self._absent.items()]
        ending = spelled(stretch.place, lambda place: str(self._excerpt.endings[place]))
        return joined(
            self._changes(frames, time),
            only(stretch.resumes, *_episode_over(time, UNFINISHED)),
            *("(show ", time, " ((b)", *ball, ")", *players, ")\n"),
            only(stretch.closes, *_episode_over(numbers(stretch.end), ending)),
        )

    def closing(self) -> str:
        header, is_whole = self._header, self._excerpt.is_whole
        latest = [max(0, self._latest[f"{side}_score"]) for side in ("left", "right")]
        score = header.score if is_whole and header.score else latest
        penalties = header.counts.get("penalties", [])  # Scored and missed, by each side.
        sides = [f"{team}_{goals}" for team, goals in zip(self._teams.values(), score, strict=True)]
        if penalties:
            sides = [f"{side}_{scored}" for side, scored in zip(sides, penalties[::2], strict=True)]
        standing = " ".join(map(str, [self._end, *self._teams.values(), *score, *penalties]))
        return f'(msg {self._end} 1 "(result {_NO_DATE} {"-vs-".join(sides)})")\n(team {standing})\n'

    def _changes(self, frames: Frames, time: Piece) -> Piece:
        """The play mode and the score are told ahead of the first frame that has them."""
        usual = {
            "mode": "play_on" if self._header.game == KEEPAWAY else "",
            "left_score": 0,
            "right_score": 0,
        }
        now = {name: frames[name] if name in frames else np.full(len(frames), usual[name]) for name in usual}
        new = {name: values != np.append(self._latest[name], values[:-1]) for name, values in now.items()}
        self._latest = {name: values[-1] for name, values in now.items()}
        score = spaced(time, *self._teams.values(), numbers(now["left_score"]), numbers(now["right_score"]))
        return joined(
            only(
                new["mode"] & (now["mode"] != ""), "(playmode ", time, " ", spelled(now["mode"], str), ")\n"
            ),
            only(new["left_score"] | new["right_score"], "(team", *score, ")\n"),
        )

    def _player(self, frames: Frames | None, member: Member) -> Piece:
        name, params = member.name(self._header.game), self._params

        def column(part: str, usual: float = 0) -> NDArray[Any]:
            """What the trace lacks is as for a player who never came on."""
            if frames is None or f"{name}_{part}" not in frames:
                return np.array([usual])
            values = frames[f"{name}_{part}"]
            return np.where(np.isnan(values), usual, values) if values.dtype.kind == "f" else values

        if frames is not None and self._header.source == "simulation":
            counts = self._running_counts(frames, name)
        else:
            counts = {kind: column(f"count_{kind}") for kind in COUNTERS}
        bench_x = _BENCH_SPACING * (member.number + 1) * (-1 if member.side == LEFT else 1)
        motion = column("x", bench_x), column("y", _BENCH_Y), column("vx"), column("vy")
        arm = column("arm_x", np.nan), column("arm_y")
        return joined(
            f" (({_SIDE_LETTERS[member.side]} {member.number + 1})",
            *spaced(numbers(column("type")), spelled(column("events"), _flags)),
            *spaced(*(numbers(values, _METRE_DECIMALS) for values in motion)),
            *spaced(*(numbers(column(part), _DEGREE_DECIMALS) for part in ("body", "neck"))),
            only(~np.isnan(arm[0]), *spaced(*(numbers(values, _METRE_DECIMALS) for values in arm))),
            spelled(column("view_low"), lambda low: " (v l " if low else " (v h "),
            numbers(column("view_width", self._view_width), _DEGREE_DECIMALS),
            ") (fp",
            *spaced(
                *(numbers(column(f"focus_{part}"), _METRE_DECIMALS) for part in ("distance", "direction"))
            ),
            ") (s",
            *spaced(*(significant(column(part, params[param])) for part, param in _ENERGY.items())),
            ")",
            spelled(column("attention"), _attention),
            " (c",
            *spaced(*(numbers(counts[kind]) if kind in counts else "0" for kind in COUNTERS)),
            "))",
        )

    def _running_counts(self, frames: Frames, player: str) -> dict[str, NDArray[np.int64]]:
        """A command counts from the next frame on. Simulated players turn their necks in every cycle."""
        command, obeyed = frames[f"{player}_command"], frames[f"{player}_obeyed"]
        done = {kind: obeyed & (command == kind) for kind in ("kick", "dash", "turn", "tackle", "catch")}
        counts = {}
        for kind, flags in (done | {"turn_neck": np.ones(len(frames), bool)}).items():
            after = self._counts[player, kind] + np.cumsum(flags)
            counts[kind], self._counts[player, kind] = after - flags, after[-1]
        return counts


def _episode_over(time: Piece, ending: Piece) -> list[Piece]:
    """The server's own logs do not mark an episode's end. Other tools pass over a message."""
    return ["(msg ", time, ' 1 "(episode_over ', ending, ')")\n']


def _flags(events: float) -> str:
    return hex(int(events)) if events else "0"


def _attention(shirt: float) -> str:
    return f" (f {_SIDE_LETTERS[LEFT if shirt > 0 else RIGHT]} {abs(int(shirt))})" if shirt else ""


def _settings(values: Mapping[str, Any]) -> str:
    return "".join(f"({name} {_setting(value)})" for name, value in values.items())


def _setting(value: Any) -> str:
    """With all its digits, where the server would cut it to six."""
    if isinstance(value, str):
        return '"' + re.sub(r'[^ -~]|[()"\\]', "_", value) + '"'
    return str(int(value)) if float(value).is_integer() else repr(float(value))
