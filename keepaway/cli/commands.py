"""The commands."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from keepaway import __version__
from keepaway.apps.compare import check_plot_format, compare
from keepaway.apps.demo import CLONE, EPISODES, REAL_LENGTHS, VIDEO, WATCHED_EPISODES, demo
from keepaway.apps.files import check_writable
from keepaway.apps.run import check_headless, load_config, run
from keepaway.checks import InputError, printable
from keepaway.cli import arguments as flags
from keepaway.cli import output
from keepaway.cli.convert import convert_command
from keepaway.cli.explain import explain_command
from keepaway.cli.induce import induce_command
from keepaway.cli.info import info
from keepaway.cli.learning import imitate_command, score_command
from keepaway.cli.network import connect_command, serve_command
from keepaway.cli.replay import replay_command
from keepaway.cli.train import train_command
from keepaway.sim.params import setting

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(invoke_without_command=True)
def _keepaway(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Keepaway and soccer with rcssserver's physics and senses. Start with `keepaway demo`."""
    if version or not context.invoked_subcommand:
        print(f"keepaway {__version__}" if version else context.get_help())
        raise typer.Exit


@app.command("demo")
def _demo(
    context: typer.Context,
    episodes: Annotated[int, typer.Option(help="Episodes for each policy.", metavar="N")] = EPISODES,
    seed: flags.Seed = None,
    threads: flags.Threads = None,
    json: flags.Json = False,
) -> None:
    """Record the benchmark's keepers, clone them, compare all with the real server's, and film the clones."""
    with output.stages() as progress:
        comparison = demo(progress, **flags.given(context, "json"))
    if json:
        output.print_json(comparison.report() | {"clone": CLONE, "video": VIDEO})
    else:
        output.print_beside_real(comparison, REAL_LENGTHS)
        print(f"\n{CLONE} learned to dash, turn and kick by watching {WATCHED_EPISODES} episodes of hand.")
        print(f"{VIDEO} shows it at play. Next, try: keepaway explain {CLONE}")


@app.command("run")
def _run(
    context: typer.Context,
    game: flags.Game = None,
    left: flags.Left = None,
    right: flags.Right = None,
    scenario: flags.Scenario = None,
    goalies: flags.Goalies = None,
    player_types: flags.PlayerTypes = None,
    keepers: flags.Keepers = None,
    takers: flags.Takers = None,
    task: flags.Task = None,
    region: flags.Region = None,
    starts: flags.Starts = None,
    vision: flags.Vision = None,
    actions: flags.Actions = None,
    observations: flags.Observations = None,
    preset: flags.Preset = None,
    params: flags.Params = None,
    max_cycles: flags.MaxCycles = None,
    episodes: flags.RunEpisodes = None,
    seed: flags.Seed = None,
    threads: flags.Threads = None,
    batch_size: flags.BatchSize = None,
    watch: Annotated[bool, typer.Option("--watch", help="Show the episodes in a window.")] = False,
    video: flags.Video = None,
    overlay: flags.Overlay = None,
    record: flags.Record = None,
    percepts: flags.Percepts = False,
    overwrite: flags.Overwrite = False,
    config: Annotated[
        Path | None,
        typer.Option(help="Repeat the run that printed this JSON. Flags override it.", metavar="FILE"),
    ] = None,
    json: flags.Json = False,
) -> None:
    """Play episodes, and report their mean length, or soccer's goals and wins."""
    arguments = flags.given(context, "config", "json")
    with output.progress_bar(visible=not watch) as progress:
        result = run(progress=progress, **(load_config(config, arguments) if config else arguments))
    output.print_result(result, json)


@app.command("play")
def _play(
    context: typer.Context,
    people: flags.People = None,
    actions: flags.Controls = None,
    game: flags.Game = None,
    left: flags.Left = None,
    right: flags.Right = None,
    scenario: flags.Scenario = None,
    goalies: flags.Goalies = None,
    player_types: flags.PlayerTypes = None,
    keepers: flags.Keepers = None,
    takers: flags.Takers = None,
    task: flags.Task = None,
    region: flags.Region = None,
    starts: flags.Starts = None,
    vision: flags.Vision = None,
    observations: flags.Observations = None,
    preset: flags.Preset = None,
    params: flags.Params = None,
    max_cycles: flags.MaxCycles = None,
    episodes: flags.Episodes = None,
    seed: flags.Seed = None,
    video: flags.Video = None,
    overlay: flags.Overlay = None,
    record: flags.Record = None,
    percepts: flags.Percepts = False,
    overwrite: flags.Overwrite = False,
    json: flags.Json = False,
) -> None:
    """Play yourself, by keyboard or gamepad. The window lists the keys."""
    from keepaway.apps.play import play  # It imports pygame.

    with output.progress_bar(visible=False) as progress:
        result = play(progress=progress, **flags.given(context, "json"))
    output.print_result(result, json)


app.command("replay")(replay_command)


@app.command("compare")
def _compare(
    context: typer.Context,
    policies: Annotated[
        list[str],
        typer.Argument(help="Keepers, or left teams. The first is the baseline.", metavar="POLICY..."),
    ],
    game: flags.Game = None,
    right: flags.Right = None,
    scenario: flags.Scenario = None,
    goalies: flags.Goalies = None,
    player_types: flags.PlayerTypes = None,
    takers: flags.Takers = None,
    task: flags.Task = None,
    region: flags.Region = None,
    starts: flags.Starts = None,
    vision: flags.Vision = None,
    actions: flags.Actions = None,
    observations: flags.Observations = None,
    preset: flags.Preset = None,
    params: flags.Params = None,
    max_cycles: flags.MaxCycles = None,
    episodes: flags.Episodes = None,
    seed: flags.Seed = None,
    threads: flags.Threads = None,
    batch_size: flags.BatchSize = None,
    plot: Annotated[Path | None, typer.Option(help="Draw a .png, .pdf or .svg.", metavar="FILE")] = None,
    csv: Annotated[
        Path | None, typer.Option(help="Write every episode's length or goal difference.", metavar="FILE")
    ] = None,
    json: flags.Json = False,
) -> None:
    """Play policies on the same starts, and report their paired differences."""
    arguments = flags.given(context, "policies", "plot", "csv", "json")
    for path in filter(None, (plot, csv)):
        check_writable(path)
    if plot:
        check_plot_format(plot)
    with output.progress_bar() as progress:
        comparison = compare(*map(flags.policies, policies), progress=progress, **arguments)
    # Files first: a closed pipe must not lose them.
    try:
        if csv:
            comparison.save_csv(csv)
        if plot:
            comparison.save_plot(plot)
    finally:
        if json:
            output.print_json(comparison.report())
        else:
            output.print_differences(comparison)


app.command("imitate")(imitate_command)
app.command("score")(score_command)
app.command("explain")(explain_command)
app.command("induce")(induce_command)
app.command("train")(train_command)
app.command()(info)
app.command("convert")(convert_command)
app.command("serve")(serve_command)
app.command("connect")(connect_command)


@app.command("params")
def _params(context: typer.Context, game: flags.Game = None, preset: flags.Preset = None) -> None:
    """List the server's parameters, with their values in the standard benchmark or in soccer."""
    for name, value in check_headless(flags.given(context)).server_values().items():
        print(setting(name, value))


def dispatch(arguments: list[str]) -> int:
    """Carry out a command line, and give its exit status. Every mistake of the user's gets one line."""
    try:
        return int(app(arguments, prog_name="keepaway", standalone_mode=False) or 0)
    except typer.TyperException as error:
        message = f"{error.format_message().rstrip('.')}. See `{_help_for(error)}`."
    except (InputError, OSError) as error:
        message = str(error)
    print("error:", *map(printable, message.splitlines()), file=sys.stderr)
    return 2


def _help_for(error: typer.TyperException) -> str:
    context = getattr(error, "ctx", None)
    return f"{context.command_path if context else 'keepaway'} --help"
