"""`keepaway induce`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Context

from keepaway import checks
from keepaway.cli import arguments as flags
from keepaway.cli import output


def induce_command(
    context: Context,
    problem: Annotated[
        Path, Argument(help="Aleph's NAME.b, with NAME.f and NAME.n beside it.", metavar="FILE")
    ],
    method: Annotated[str | None, flags.how("progol or descriptive.", "progol")] = None,
    settings: flags.Settings = None,
    seed: flags.Seed = None,
    json: flags.Json = False,
) -> None:
    """Learn a logic program from examples, in any domain."""
    from keepaway.logic import induce
    from keepaway.logic.problem import SETTING_NAMES

    given = flags.given(context, "problem", "json")
    chosen = {
        checks.choice("setting", name, SETTING_NAMES): own for name, own in given.pop("settings", {}).items()
    }
    with output.stages() as progress:
        theory = induce(problem, progress=partial(progress, "Searching"), **given, **chosen)
    if json:
        output.print_json(theory.report())
    else:
        print(theory)
