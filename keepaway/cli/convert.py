"""The command `convert`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from keepaway.checks import InputError
from keepaway.cli import arguments as flags
from keepaway.cli import output


def _for_minari(text: str, metavar: str = "NAME") -> object:
    return Option(help=text, metavar=metavar, rich_help_panel="Minari")


def convert_command(
    context: Context,
    source: Annotated[Path, Argument(help="A trace, or a log.", metavar="SOURCE")],
    destination: Annotated[
        str | None,
        Argument(
            help="An .rcg or a .kwy, with or without .gz; or a folder, for a trace.", metavar="DESTINATION"
        ),
    ] = None,
    out: Annotated[
        str | None, Option("--output", "-o", help="The destination.", metavar="DESTINATION")
    ] = None,
    to: Annotated[
        str | None,
        Option(help="rcg, kwy, trace or minari. Default: by the destination's ending.", metavar="FORMAT"),
    ] = None,
    episodes: flags.Span = None,
    actions: Annotated[str | None, _for_minari("macro, skills or commands. Default: as recorded.")] = None,
    observations: Annotated[
        str | None, _for_minari("features, belief, see or qsr. Default: as recorded.")
    ] = None,
    agents: Annotated[
        str | None, _for_minari("Such as taker_0,taker_1. Default: as recorded, or the keepers.", "PLAYERS")
    ] = None,
    by_agent: Annotated[
        bool, Option("--by-agent", help="Keep the agents apart, in Dict spaces.", rich_help_panel="Minari")
    ] = False,
    rcl: flags.Rcl = None,
    overwrite: flags.Overwrite = False,
    json: flags.Json = False,
) -> None:
    """Write a trace or a log as the server's logs, as a trace, or as a Minari dataset."""
    from keepaway.apps.convert import convert  # It imports pyarrow.

    names = [name for name in (destination, out) if name is not None]
    if len(names) != 1:
        raise InputError("give one destination, after the source or with -o")
    arguments = flags.given(context, "source", "destination", "out", "agents", "json")
    with output.progress_bar() as progress:
        players = None if agents is None else flags.policies(agents)
        done = convert(source, names[0], agents=players, progress=progress, **arguments)
    if json:
        output.print_json(done.report())
        return
    dataset = f", as {done.dataset_id}" if done.dataset_id else ""
    print(f"Wrote {' and '.join(done.written)}{dataset}")
    mean = "" if done.mean_length is None else f", with a mean length of {done.mean_length:,.1f} cycles"
    print(f"{done.episodes:,} finished episode{'s' * (done.episodes != 1)}{mean}", *done.notes, sep="\n")
