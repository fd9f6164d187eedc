"""Scenes into a video file. No display is needed."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from keepaway.checks import InputError, needs_extra
from keepaway.render.encoders import Gif, Mp4
from keepaway.render.painter import Painter
from keepaway.render.pitch import SIZE
from keepaway.render.scene import Scene

_ENCODERS: dict[str, type[Gif | Mp4]] = {".gif": Gif, ".mp4": Mp4}


def encoder_for(path: Path) -> type[Gif | Mp4]:
    encoder = _ENCODERS.get(path.suffix.lower())
    if not encoder:
        raise InputError(
            f"cannot tell the video's format from {path.name!r}; end it in {' or '.join(_ENCODERS)}"
        )
    if encoder is Mp4:
        try:
            with needs_extra("video"):
                import_module("av")
        except ModuleNotFoundError as error:
            raise InputError(f"{error}, or write a .gif") from None
    return encoder


@contextmanager
def filming(path: Path) -> Iterator[Callable[[Scene, int], None]]:
    """Give a function that adds a scene, to last some cycles.

    The file appears when the block ends or is interrupted by Ctrl-C. After an error, or with no scene,
    whatever was at the path stays.
    """
    encoder_type, target, painter = encoder_for(path), path.resolve(), Painter()
    last: Future[None] | None = None
    interrupt = None

    def add(scene: Scene, cycles: int) -> None:
        nonlocal last
        frame = painter.frame(scene)
        if last:
            last.result()
        last = writer.submit(encoder.add, frame, cycles)

    with TemporaryDirectory(prefix=".keepaway-", dir=target.parent) as folder:
        draft = Path(folder, "video")
        # Ctrl-C strikes only the main thread, so it cannot tear a frame that another is writing.
        with closing(encoder_type(draft, SIZE)) as encoder, ThreadPoolExecutor(1) as writer:
            try:
                yield add
            except KeyboardInterrupt as error:
                interrupt = error
        if last:
            last.result()
            draft.replace(target)
    if interrupt:
        raise interrupt
