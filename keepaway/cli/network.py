"""The commands `serve` and `connect`."""

import logging
import signal
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import Annotated, Any

from typer import Argument, Context, Option

from keepaway.apps.estimates import Estimate
from keepaway.checks import InputError
from keepaway.cli import arguments as flags
from keepaway.cli import output

_SET_UP = "Set the server up as `run` would, and start when the players have joined."
_ENDING_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_PROXY = "With --proxy"
_FOR_PROXY = ("record", "host", "port", "listen", "patience")


def serve_command(
    context: Context,
    options: Annotated[
        list[str] | None,
        Argument(help="As for rcssserver: server::synch_mode=true, include=FILE.", metavar="[NAME=VALUE]..."),
    ] = None,
    game: Annotated[str | None, Option(help=f"keepaway or soccer. {_SET_UP}", metavar="NAME")] = None,
    task: Annotated[str | None, Option(help="The players of that game, such as 3v2.", metavar="KvT")] = None,
    host: Annotated[
        str | None, flags.flag("The address to listen on; 0.0.0.0 is all.", "127.0.0.1", "HOST")
    ] = None,
    port: Annotated[int | None, flags.flag("The players'. Coaches get the next two.", "6000")] = None,
    episodes: Annotated[int | None, flags.flag("End after so many episodes, or the match.", "no end")] = None,
    seed: flags.Seed = None,
    record: flags.Record = None,
    overwrite: flags.Overwrite = False,
    watch: Annotated[bool, Option("--watch", help="Show the game in a window.")] = False,
    json: flags.Json = False,
) -> None:
    """Stand in for rcssserver, so that real teams, coaches and monitors play here."""
    from keepaway.apps.serve import serve

    def on_ready(ports: dict[str, int]) -> None:
        listen(
            "Serving on {}: players {port}, trainer {coach_port}, coaches {olcoach_port}.".format(
                host or "127.0.0.1", **ports
            )
        )

    with _stopped_by_signals() as (stop, listen):
        report = serve(
            *options or (), on_ready=on_ready, stop=stop, **flags.given(context, "options", "json")
        ).report()
    if json:
        output.print_json(report)
        return
    missed = f", of which {report['missed_cycles']:,} came late" * bool(report["missed_cycles"])
    lines = [("Cycles", f"{report['cycles']:,} in {report['seconds']:.1f} s{missed}")]
    output.print_lines(
        [
            *lines,
            *_outcome(report, report["teams"] * (report["game"] == "soccer")),
            *(("Log", path) for path in report["logs"]),
        ]
    )
    _print_faults("Client", report["clients"])


def connect_command(
    context: Context,
    keepers: flags.Keepers = None,
    takers: flags.Takers = None,
    game: flags.Game = None,
    left: flags.Left = None,
    right: flags.Right = None,
    task: flags.Task = None,
    vision: flags.Vision = None,
    goalies: flags.Goalies = None,
    max_cycles: flags.MaxCycles = None,
    host: Annotated[str | None, flags.flag("The server's.", "127.0.0.1", "HOST")] = None,
    port: Annotated[int | None, flags.flag("The server's.", "6000")] = None,
    name: Annotated[str | None, flags.flag("The team's.", "keepers, takers, left or right", "NAME")] = None,
    players: Annotated[int | None, flags.flag("Play only so many of the team.", "all")] = None,
    episodes: Annotated[int | None, flags.flag("Leave after so many episodes.", "no end")] = None,
    seed: flags.Seed = None,
    patience: Annotated[float | None, flags.flag("Seconds to wait for the server.", "5", "S")] = None,
    proxy: Annotated[
        bool, Option("--proxy", help="Relay other clients instead, and log each as an .lsf.")
    ] = False,
    listen: Annotated[int | None, flags.flag("The port for those clients.", "7000", panel=_PROXY)] = None,
    record: Annotated[Path | None, flags.flag("The logs' folder.", "this one", "DIR", _PROXY)] = None,
    json: flags.Json = False,
) -> None:
    """Play the teams that you name on a real rcssserver, or record other clients there."""
    arguments = flags.given(context, "proxy", "json")
    misplaced = arguments.keys() - _FOR_PROXY if proxy else arguments.keys() & {"listen", "record"}
    if misplaced:
        raise InputError(f"--{min(misplaced)} {'does not go with' if proxy else 'needs'} --proxy")
    (_relay if proxy else _play)(arguments, json)


def _relay(arguments: dict[str, Any], json: bool) -> None:
    from keepaway.apps.proxy import proxy

    with _stopped_by_signals() as (stop, listen):
        logs = proxy(
            on_ready=lambda port: listen(f"Relaying clients of port {port}."), stop=stop, **arguments
        )
    if json:
        output.print_json({"logs": [*map(str, logs)]})
    else:
        output.print_lines(("Log", str(path)) for path in logs)


def _play(arguments: dict[str, Any], json: bool) -> None:
    from keepaway.apps.connect import connect

    with _stopped_by_signals() as (stop, listen):
        report = connect(on_ready=lambda: listen("All have joined."), stop=stop, **arguments).report()
    if json:
        output.print_json(report)
    else:
        is_soccer = arguments.get("game") == "soccer"
        output.print_lines(_outcome(report, ["left", "right"] * is_soccer))
        if report["cut_off"]:
            print(f"{report['cut_off']:,} were cut off and counted as that long, so the true mean is higher.")
        _print_faults("Player", report["players"])


@contextmanager
def _stopped_by_signals() -> Iterator[tuple[Event, Callable[[str], None]]]:
    """Once the function has been called with its news, Ctrl-C ends the game between two cycles."""
    stop, usual = Event(), {number: signal.getsignal(number) for number in _ENDING_SIGNALS}
    logger, handler = logging.getLogger("keepaway"), logging.StreamHandler()

    def listen(news: str) -> None:
        for number in usual:
            if usual[number] != signal.SIG_IGN or number.name != "SIGHUP":  # As under nohup.
                signal.signal(number, lambda *_: stop.set())
        logger.info(f"{news} Ctrl-C ends it.")

    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        yield stop, listen
    finally:
        logger.removeHandler(handler)
        logger.setLevel(logging.NOTSET)
        for number, action in usual.items():
            signal.signal(number, action)


def _outcome(report: Mapping[str, Any], teams: list[str]) -> list[tuple[str, str]]:
    if report["episodes"]:
        length, endings = output.outcome_lines(
            Estimate(report["mean_length"], report["ci95"]), report.get("ends", {})
        )
        return [("Episodes", f"{report['episodes']:,}"), length, *[endings] * ("ends" in report)]
    named = [f"{team} {goals}" for team, goals in zip(teams, report["score"], strict=False) if team]
    return [("Score", ", ".join(named))] if named else [("Episodes", "0")]


def _print_faults(title: str, faults: Mapping[str, Mapping[str, int]]) -> None:
    if faults:
        rows = ([name, *(f"{count:,}" for count in own.values())] for name, own in faults.items())
        print()
        output.print_table([title, *(name.title() for name in next(iter(faults.values())))], rows)
