"""`keepaway info`."""

import shlex
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import starmap
from pathlib import Path
from typing import Annotated, Any

import typer

from keepaway.apps.estimates import Estimate
from keepaway.apps.run import check_headless
from keepaway.cli import arguments as flags
from keepaway.cli import output
from keepaway.envs.options import AGENT
from keepaway.policies.sports import Sport, sport_of
from keepaway.sim.params import setting
from keepaway.sim.state import LEFT
from keepaway.sim.task import KEEPAWAY, SOCCER, TEAMS, sides_by_role, team_sizes


def info(
    source: Annotated[
        Path, typer.Argument(help="A trace, an .rcg, .rcl, .kwy or .lsf, or an .npz.", metavar="DATA")
    ],
    rcl: flags.Rcl = None,
    json: flags.Json = False,
) -> None:
    """Describe a trace, a log or a policy."""
    from keepaway.apps.info import info  # It imports pyarrow.

    report = info(source, rcl=rcl)
    if json:
        output.print_json(report)
    elif report["source"] == "policy":
        output.print_lines([*policy_lines(report)])
    else:
        output.print_lines([*_about_the_game(report), *_about_the_play(report), *_about_the_reading(report)])


def policy_lines(report: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    yield from {"clone": _clone_lines, "trained": _trained_lines}.get(report["kind"], _reactive_lines)(report)
    yield "Plays", "in the compiled loop" if report["compiled"] else "from Python, on one thread"
    yield (
        "Try",
        shlex.join(["keepaway", "run", f"--{_team_of(report)}", _seating(report), *_game_flags(report)]),
    )


def _sport_of(report: Mapping[str, Any]) -> tuple[Sport, int]:
    """A policy's game, and its side."""
    sport = sport_of(SOCCER if report["role"] in sides_by_role(SOCCER) else KEEPAWAY)
    return sport, sides_by_role(sport.name)[report["role"]]


def _team_of(report: Mapping[str, Any]) -> str:
    sport, side = _sport_of(report)
    return sport.teams[side]


def _trained_lines(report: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    yield "Trained", f"{_team_of(report)} in {report['task']}, against {output.team(report['opponents'])}"
    yield (
        "Method",
        f"{report['method']}, from {', '.join(report['start']) or 'nothing'}, with seed {report['seed']}",
    )
    yield "Practice", f"{report['steps']:,} steps, in {report['cycles']:,} cycles"
    yield "Chooses", f"{report['actions']} from {report['observations']}"


def _reactive_lines(report: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    kind, pace = report["kind"], {"picture": ", once for each", "cycle": ""}[report["pace"]]
    senses = "pictures" if report["senses"] == "picture" else "beliefs"
    yield kind.title(), f"{report[kind]:,}, from {senses} to {report['level']}s{pace}"
    if report["examples"]:
        yield "Data", f"{report['examples']:,} scenes of {', '.join(report['data'])}"
        yield (
            "Method",
            " ".join([report["method"], *(f"{name}={own}" for name, own in report["settings"].items())]),
        )
    yield "Read", shlex.join(["keepaway", "explain", report["policy"]])


def _clone_lines(report: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    role, recipe = report["role"], report["recipe"]
    watched = ", ".join(f"{role}_{number}" for number in report["watched"])
    yield "Clone", f"of {watched} in {report['task']}, {'each apart' if report['players'] else 'as one'}"
    yield (
        "Data",
        f"{report['examples']:,} commands in {report['episodes']:,} episodes of {', '.join(report['data'])}",
    )
    history = f" with a history of {recipe['history']} in {recipe['time']} time" * (recipe["history"] != 1)
    yield "Method", f"{recipe['method']} on {recipe['representation']} features{history}"
    count = len({name for names in report["classes"] for name in names})
    parameters = {"anchors": "by anchors and physics", "fixed": "fixed", "simulated": "by simulation"}
    on_ball = "to hold or pass" if role == "keeper" else "what to do on the ball"
    how = f"{count} kinds of move, with parameters {parameters.get(str(recipe['parameters']))}"
    yield (
        "Chooses",
        f"{on_ball}; the built-in skills do the rest" if report["actions"] == "macro" else how,
    )
    if report["beliefs"] != "recorded":
        trials = " and ".join(f"{name} {mean:.1f}" for name, mean in report["trials"].items())
        kept = "the logged states" if report["beliefs"] == "logged" else "rebuilt beliefs"
        yield "Beliefs", kept + f" (mean lengths in trials: {trials})" * bool(trials)


def _seating(report: Mapping[str, Any]) -> str:
    sport, side = _sport_of(report)
    usual = sport.scripts[0]
    if team := report.get("team"):
        # A name from a file must not get Python run by whoever pastes the line.
        return output.team(
            [report["policy"] if name == AGENT else name if name in sport.scripts else usual for name in team]
        )
    size = team_sizes(report["task"], sport.name)[side != LEFT]
    slots = [
        report["policy"] if number in (report["players"] or [number]) else usual for number in range(size)
    ]
    return output.team(slots)


def _game_flags(report: Mapping[str, Any]) -> list[str]:
    """Those of a clone's game that are not the defaults."""
    game = check_headless(report["game"])
    kind = {name: own for name, own in game.as_json().items() if name in ("game", "scenario")}
    usual, soccer = check_headless(kind | {"task": report["task"]}), game.as_json()
    types = soccer.get("player_types", "default")
    settings = ",".join(setting(name, value) for name, value in game.params.items())
    given = {
        "--game": game.game == SOCCER and SOCCER,
        "--scenario": kind.get("scenario", "match") != "match" and kind["scenario"],
        "--task": game.task != check_headless(kind).task and game.task,
        "--goalies": not soccer.get("goalies", True) and "false",
        "--player-types": ",".join(starmap(setting, types.items()))
        if isinstance(types, dict)
        else types != "default" and types,
        "--region": game.region != usual.region and "{:g}x{:g}".format(*game.region),
        "--vision": game.vision != usual.vision and game.vision,
        "--preset": game.preset != usual.preset and game.preset,
        "--params": settings,
    }
    return [word for flag, value in given.items() if value for word in (flag, str(value))]


def _about_the_game(report: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    source, version = report["source"], report.get("log_version")
    kind = f"recorded by keepaway {report['version']}" if source == "simulation" else f".{source}"
    kind += f" of version {version}" * bool(version) + ", with its .rcl" * bool(
        version and "commands" in report
    )
    yield "Source", f"{kind}; it holds {', '.join(report['holds']) or 'no play'}"
    roles = Counter(player.rpartition("_")[0] for player in report["players"])
    players = report["players"][0] if source == "lsf" else "v".join(map(str, roles.values()))
    options = report.get("options", {})
    players = options.get("task", players) + " half-field offence" * (options.get("scenario") == "half_field")
    game = f"{report['game']}, {players}" if players else report["game"]
    game += (
        " on {} x {} m".format(*(str(side).removesuffix(".0") for side in report["region"]))
        if report["region"]
        else ""
    )
    if options:
        teams = " against ".join(output.team(options[team]) for team in TEAMS[report["game"]].values())
        yield "Game", f"{game}, vision {options['vision']}, {options['preset']}, {teams}"
        if "goals" in report:
            yield "Goals", "left {:,}, right {:,} in all".format(*report["goals"])
        if any(report.get("shoot_out_goals", ())):
            yield "Shoot-outs", "left {:,}, right {:,} in all".format(*report["shoot_out_goals"])
        seeds = report["seeds"]
        yield (
            "Seed",
            ", ".join(map(str, seeds))
            if len(seeds) < 5
            else f"{len(seeds):,} from {seeds[0]} to {seeds[-1]}",
        )
    else:
        yield "Game", game
        if any(report["teams"]):
            named = zip(report["teams"], report["score"], strict=True)
            yield "Score", ", ".join(f"{team or '(unnamed)'} {goals}" for team, goals in named)


def _about_the_play(report: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    unit = " see messages" if report["source"] == "lsf" else ""
    yield "Frames", f"{report['frames']:,}{unit}{_span(report)}"
    unfinished = f", and {report['unfinished']:,} unfinished" * bool(report["unfinished"])
    yield "Episodes", f"{report['episodes']:,}{unfinished}"
    if report["episodes"]:
        yield from output.outcome_lines(Estimate(report["mean_length"], report["ci95"]), report["ends"])


def _about_the_reading(report: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    if commands := report.get("commands"):
        yield "Commands", _by_kind(commands["received"]) + _span(commands)
        fates = {
            "carried_out": "carried out",
            "not_carried_out": "not carried out",
            "lost": "lost from the log",
        }
        fates |= {"unchecked": "outside its frames", "malformed": "malformed"}
        if "carried_out" in commands:
            yield (
                "Of those",
                ", ".join(f"{commands[fate]:,} {words}" for fate, words in fates.items() if fate in commands),
            )
    elif "why_no_commands" in report:
        yield "Commands", f"none: {report['why_no_commands']}"
    if any(report.get("counters", {}).values()):
        yield "Counters", _by_kind(report["counters"]) + " by the last frame"
    if "scenes" in report:
        yield "Scenes", _by_kind(report["scenes"])
    yield from (("Note", note) for note in report["notes"])


def _span(counts: Mapping[str, Any]) -> str:
    return (
        f", over cycles {counts['first_cycle']:,} to {counts['last_cycle']:,}"
        if "last_cycle" in counts
        else ""
    )


def _by_kind(counts: Mapping[str, int]) -> str:
    kinds = ", ".join(f"{kind} {count:,}" for kind, count in counts.items() if count)
    return f"{sum(counts.values()):,}" + f" ({kinds})" * bool(kinds)
