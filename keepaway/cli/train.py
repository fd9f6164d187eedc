"""`keepaway train`."""

import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Context, Option

from keepaway.cli import arguments as flags
from keepaway.cli import output
from keepaway.cli.info import policy_lines
from keepaway.sim.task import SOCCER


def _budget(text: str) -> Any:
    return Option(help=text, metavar="N", rich_help_panel="The budget, by default 10 minutes")


def train_command(
    context: Context,
    out: Annotated[Path, Option("--output", "-o", help="The best policy so far, an .npz.", metavar="POLICY")],
    start: Annotated[
        list[str] | None,
        Option(
            "--from",
            help="A policy to start from, or a trace or log. Repeat it for more data.",
            metavar="START",
        ),
    ] = None,
    minutes: Annotated[float | None, _budget("By the clock.")] = None,
    steps: Annotated[int | None, _budget("Of practice. One seed then gives one result.")] = None,
    hours: Annotated[float | None, _budget("Simulated, at 36,000 cycles each. Likewise.")] = None,
    method: Annotated[str | None, flags.how("ppo, sarsa or search.", "ppo, or a trained start's own")] = None,
    jump: Annotated[
        str | None, flags.how("How ppo starts from a teacher: dagger, distil or guide.", "dagger")
    ] = None,
    team: Annotated[
        str | None, flags.how("Who learns: keepers, takers, left or right.", "the start's, or the first")
    ] = None,
    actions: Annotated[
        str | None,
        flags.how("For ppo: macro, kicks, skills or commands.", "kicks; skills for takers; macro in soccer"),
    ] = None,
    observations: Annotated[str | None, flags.how("For ppo: features or belief.", "by the actions")] = None,
    settings: flags.Settings = None,
    game: flags.Game = None,
    left: flags.Left = None,
    right: flags.Right = None,
    scenario: flags.Scenario = None,
    goalies: flags.Goalies = None,
    player_types: flags.PlayerTypes = None,
    shaping: flags.Shaping = None,
    keepers: flags.Keepers = None,
    takers: flags.Takers = None,
    task: flags.Task = None,
    region: flags.Region = None,
    starts: flags.Starts = None,
    vision: flags.Vision = None,
    preset: flags.Preset = None,
    params: flags.Params = None,
    max_cycles: flags.MaxCycles = None,
    seed: flags.Seed = None,
    threads: flags.Threads = None,
    plot: Annotated[
        Path | None, flags.flag("The learning curve, a .png, .pdf or .svg.", "beside the policy", "FILE")
    ] = None,
    tensorboard: Annotated[Path | None, Option(help="Write TensorBoard's logs here.", metavar="DIR")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on from the checkpoint beside the policy.")] = False,
    overwrite: flags.Overwrite = False,
    json: flags.Json = False,
) -> None:
    """Improve on a policy, or learn from nothing, by reinforcement learning."""
    from keepaway.apps.train import train  # It imports scikit-learn.

    has_practised = False
    places = [
        str(word) for pair in (("--plot", plot), ("--tensorboard", tensorboard)) if pair[1] for word in pair
    ]

    def progress(stage: str, share: float) -> None:
        nonlocal has_practised
        has_practised |= stage.startswith("Training")
        show(stage, share)

    with output.stages() as show:
        try:
            result = train(
                *start or (), output=out, progress=progress, **flags.given(context, "start", "out", "json")
            )
        except KeyboardInterrupt:
            if has_practised:
                again = shlex.join(["keepaway", "train", "--resume", "-o", str(out), *places])
                print(f"Stopped. {out} has the best policy so far. To go on: {again}", file=sys.stderr)
            raise
    if json:
        output.print_json(result.summary())
        return
    *about, command = policy_lines(result.report())
    seconds = 60 * result.curve[-1].minutes
    output.print_lines(
        [
            ("Wrote", f"{out}, the best of {len(result.curve)} evaluated in {seconds:.0f} s"),
            *about,
            *_outcome_lines(result),
            ("Curve", str(plot or out.with_suffix(".png"))),
            command,
        ]
    )


def _outcome_lines(result: Any) -> Iterator[tuple[str, str]]:
    if result.setting.game == SOCCER:
        yield (
            "Goal diff.",
            f"{result.goal_difference.describe('+', 2)} on new episodes, with its 95% interval",
        )
        yield "Beside", f"{result.teacher_goal_difference.describe('+', 2)} for {result.teacher}"
        return
    ratio, aim = (
        result.length.mean / result.teacher_length.mean,
        " (takers want it short)" * (result.setting.role == "taker"),
    )
    yield "Mean length", f"{result.length.describe()} cycles on new episodes, with its 95% interval"
    yield (
        "Beside",
        f"{result.teacher_length.describe()} for {result.teacher}, so {ratio:.2f} times as long{aim}",
    )
