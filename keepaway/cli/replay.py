"""The command `replay`."""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from keepaway.checks import InputError
from keepaway.cli import arguments as flags
from keepaway.cli import output

_EPISODES = "Only N, or A to B - 1, or all. Default: all; with --video, those begun in 3,000 frames."


def replay_command(
    context: Context,
    source: Annotated[Path, Argument(help="A trace's folder, an .rcg or an .lsf.", metavar="TRACE_OR_LOG")],
    episode: Annotated[int | None, Option(help="Start at this episode.", metavar="N")] = None,
    cycle: Annotated[int | None, Option(help="Start at this cycle of the episode.", metavar="N")] = None,
    episodes: Annotated[str | None, Option(help=_EPISODES, metavar="N|A:B")] = None,
    frames: Annotated[int | None, Option(help="Only so many frames from the start on.", metavar="N")] = None,
    overlay: flags.Overlay = None,
    video: flags.Video = None,
    overwrite: flags.Overwrite = False,
) -> None:
    """Play a trace or a log back, with seeking, or film it. The window lists the keys."""
    limit = None if episodes is None else _limit(episodes)
    from keepaway.apps.replay import replay  # It imports pygame and pyarrow.

    with output.progress_bar(visible=video is not None, unit="frames") as progress:
        shown = replay(episodes=limit, progress=progress, **flags.given(context, "episodes"))
    if video:
        first, last = (f"episode {at.episode:,} cycle {at.cycle:,}" for at in (shown.first, shown.last))
        print(f"Filmed {shown.frames:,} of {shown.recorded_frames:,} frames to {video}: {first} to {last}.")
        if shown.frames < shown.recorded_frames and (episode, cycle, episodes, frames) == (None,) * 4:
            print("For more, add --episodes A:B or --episodes all.")


def _limit(text: str) -> int | slice:
    found = re.fullmatch(r"([0-9]{1,18})|([0-9]{0,18}):([0-9]{0,18})|all", text.strip())
    if not found:
        raise InputError(f"--episodes takes a count, a range such as 10:20, or all, not {text!r}")
    count, start, stop = (int(number) if number else None for number in found.groups())
    return slice(start, stop) if count is None else count
