"""GIF and MP4, written a frame at a time. Frames are (height, width, 3), and last some cycles each."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from keepaway.render.scene import CYCLES_PER_SECOND

Frame = NDArray[np.uint8]

# A GIF frame's palette holds colours that are approximated, then exact ones, then the transparent entry.
_APPROXIMATE, _EXACT = 192, 63
_UNCHANGED = _APPROXIMATE + _EXACT


class Gif:
    """Each frame holds only the pixels that changed, with a palette of their own.

    Pillow's `save` would keep every frame in memory until the end.
    """

    def __init__(self, path: Path, size: tuple[int, int]) -> None:
        self._file = path.open("wb")
        self._file.writelines(GifImagePlugin.getheader(Image.new("P", size), info={"loop": 0})[0])
        self._shown: Frame | None = None

    def add(self, frame: Frame, cycles: int) -> None:
        changed = np.ones(frame.shape[:2], bool)
        if self._shown is not None:
            differs = frame != self._shown
            changed = differs[..., 0] | differs[..., 1] | differs[..., 2]
            changed[0, 0] |= not changed.any()  # A frame cannot be empty.
        self._shown = frame
        entries = np.full(changed.shape, _UNCHANGED, np.uint8)
        entries[changed], palette = _quantised(frame[changed])
        box = Image.fromarray(changed).getbbox()
        assert box
        patch = Image.fromarray(entries).crop(box)
        patch.putpalette(palette)
        options = {"transparency": _UNCHANGED, "disposal": 1, "include_color_table": True}
        milliseconds = 1000 * cycles // CYCLES_PER_SECOND
        self._file.writelines(GifImagePlugin.getdata(patch, box[:2], duration=milliseconds, **options))

    def close(self) -> None:
        with self._file:
            self._file.write(b";")


def _quantised(pixels: NDArray[np.uint8]) -> tuple[NDArray[np.uint8], bytes]:
    """Each pixel's entry, and the palette. Common colours are exact, or players would stain the grass."""
    _, firsts, kinds, counts = np.unique_all(pixels @ np.array([1 << 16, 1 << 8, 1]))
    colours, common = pixels[firsts], counts.argsort()[-_EXACT:]
    rough = Image.fromarray(colours[None]).quantize(_APPROXIMATE, Image.Quantize.MAXCOVERAGE)
    entries = np.array(rough)[0]
    entries[common] = _APPROXIMATE + np.arange(len(common))
    palette = bytes(rough.getpalette() or ()).ljust(3 * _APPROXIMATE, b"\0") + colours[common].tobytes()
    return entries[kinds], palette.ljust(3 * (_UNCHANGED + 1), b"\0")


class Mp4:
    """H.264 in yuv420p with its index first, which browsers and slides play."""

    def __init__(self, path: Path, size: tuple[int, int]) -> None:
        import av

        # FFmpeg would take whatever precedes a colon for a protocol.
        self._file = av.open(f"file:{path}", "w", "mp4", container_options={"movflags": "+faststart"})
        self._stream = self._file.add_stream(
            "libx264", CYCLES_PER_SECOND, {"crf": "18", "preset": "veryfast"}
        )
        self._stream.width, self._stream.height = size
        self._stream.pix_fmt = "yuv420p"
        codec = self._stream.codec_context
        codec.colorspace = codec.color_primaries = codec.color_trc = 1  # BT.709, or each player guesses.

    def add(self, frame: Frame, cycles: int) -> None:
        import av

        picture = av.VideoFrame.from_ndarray(frame, "rgb24").reformat(
            format="yuv420p", dst_colorspace="ITU709"
        )
        for _ in range(cycles):
            picture.pts = None
            self._file.mux(self._stream.encode(picture))

    def close(self) -> None:
        with self._file:
            self._file.mux(self._stream.encode())
