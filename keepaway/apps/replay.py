"""Play a trace or a log back, in a window or into a video."""

from os import PathLike
from pathlib import Path
from typing import NamedTuple

from keepaway import checks
from keepaway.apps.reel import Moment, Reel
from keepaway.apps.result import Progress
from keepaway.apps.run import MAX_EPISODES
from keepaway.apps.showing import Overlay, video_path
from keepaway.checks import InputError
from keepaway.observers.loading import Source, load_trace
from keepaway.observers.logs.kinds import beside
from keepaway.observers.trace import Trace
from keepaway.render.scene import CYCLES_PER_SECOND, cycles_for
from keepaway.render.seeking import SeekingWindow
from keepaway.render.video import filming
from keepaway.render.window import require_display

VIDEO_FRAMES = 5 * 60 * CYCLES_PER_SECOND

_HOLDS = {"kwy": "the episodes' lengths", "rcl": "commands"}


class Replayed(NamedTuple):
    """What was filmed, or what the window's timeline spanned."""

    first: Moment
    last: Moment
    frames: int
    recorded_frames: int


def replay(
    source: Source,
    *,
    episode: int | None = None,
    cycle: int | None = None,
    episodes: int | slice | None = None,
    frames: int | None = None,
    overlay: str | None = None,
    video: str | PathLike[str] | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Replayed:
    """Show a trace or a log in a window until that is closed, or film it.

    Args:
        source: a trace or its folder, an .rcg or an .lsf.
        episode, cycle: where to start, as the picture's top line counts them.
        episodes: only so many from the start on, or those whose numbers are in a slice.
        frames: only so many from the start on. With neither limit, a video goes on to the end of the episode
            that is under way after five minutes.
        overlay: a player, such as "keeper_0", whose view is drawn, with its beliefs if they were recorded.
        video: a .gif or .mp4 file to film into, in place of the window.
        overwrite: replace that file if it exists.
        progress: called with the frames filmed and their total, once as play begins and then as it goes on.
    """
    path = _destination(video, checks.switch("overwrite", overwrite))
    trace = _with_positions(source)
    reel, viewer = Reel(trace), Overlay(trace.players, overlay)
    start, span = _extent(reel, episode, cycle, episodes, frames)
    report = progress or (lambda done, total: None)
    if path:
        if episodes is None and frames is None:
            span = reel.onward(min(start + VIDEO_FRAMES, len(reel)) - 1, 1)
        span = range(start, span.stop)
        report(0, len(span))
        with filming(path) as film:
            for done, frame in enumerate(span, 1):
                scene = reel.scene(frame, viewer.slot)
                film(scene, cycles_for(scene))
                report(done, len(span))
    else:
        require_display(f"replay {_name(source, 'TRACE')}")
        report(0, len(span))
        keys = () if trace.header.source == "lsf" else Overlay.KEYS
        window = SeekingWindow(
            lambda at: reel.scene(at, viewer.slot), span, reel.chapters(), keys, viewer.hear
        )
        window.play(start)
    return Replayed(reel.moment(span[0]), reel.moment(span[-1]), len(span), len(reel))


def _destination(video: object, overwrite: bool) -> Path | None:
    if video is None:
        if overwrite:
            raise InputError("overwrite is about a video, so it needs video")
        return None
    path = video_path(video)
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists already; name another file, or ask to overwrite it")
    return path


def _name(source: Source, otherwise: str) -> str:
    return otherwise if isinstance(source, Trace) else str(source)


def _with_positions(source: Source) -> Trace:
    trace = load_trace(source)
    kind, name = trace.header.source, _name(source, "this log")
    if kind in _HOLDS:
        game_log = None if isinstance(source, Trace) else beside(Path(source).expanduser(), "rcg")
        wanted = game_log or "the game's .rcg"
        raise InputError(f"{name} has only {_HOLDS[kind]}, and no positions: replay {wanted} instead")
    if not trace.frame_count:
        raise InputError(f"{name} has no frames to replay: use the .rcg of a game in which the clock ran")
    return trace


def _extent(
    reel: Reel, episode: object, cycle: object, episodes: object, frames: object
) -> tuple[int, range]:
    """The frame to start at, and all that may be shown."""
    span = reel.between(episodes if isinstance(episodes, slice) else slice(None))
    start = reel.find(span, episode, cycle)
    if episodes is not None and not isinstance(episodes, slice):
        span = reel.onward(start, checks.whole_number("episodes", episodes, 1, MAX_EPISODES))
    if frames is not None:
        span = range(start, span.stop)[: checks.whole_number("frames", frames, 1, 10**12)]
    return start, span
