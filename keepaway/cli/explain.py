"""`keepaway explain`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from keepaway.apps.compare import check_plot_format
from keepaway.apps.files import check_writable
from keepaway.cli import arguments as flags
from keepaway.cli import output


def explain_command(
    context: Context,
    policy: Annotated[str, Argument(help="An .npz from imitate, or a .pl.", metavar="POLICY")],
    data: Annotated[
        list[Path] | None,
        Argument(
            help="Traces or logs with states to ask it about. Default: its own play.", metavar="[DATA]..."
        ),
    ] = None,
    team: flags.Team = None,
    players: flags.Players = None,
    episodes: flags.Span = None,
    depth: Annotated[int | None, flags.flag("The most tests on the way to a move, up to 6.", "3")] = None,
    seed: flags.Seed = None,
    plot: Annotated[Path | None, Option(help="Draw it all as a .png, .pdf or .svg.", metavar="FILE")] = None,
    json: flags.Json = False,
) -> None:
    """Say what a policy has learned: its rules, or its trees, the features that matter and its moves."""
    from keepaway.apps.explain import explain  # It imports scikit-learn.

    if plot:
        check_writable(plot)
        check_plot_format(plot)
    arguments = flags.given(context, "policy", "data", "plot", "json")
    with output.stages() as progress:
        result = explain(policy, *data or (), progress=progress, **arguments)
    if plot:
        result.save_plot(plot)
    if json:
        output.print_json(result.report())
    else:
        print(result)
