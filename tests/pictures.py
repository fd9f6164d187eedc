"""Hand-made scenes, and readers of pictures."""

import signal
import subprocess
import time
from dataclasses import replace

import av
import numpy as np
from PIL import Image, ImageSequence

from keepaway.render.scene import Figure, Scene
from keepaway.sim.state import LEFT, RIGHT

KEEPER, TAKER = Figure(LEFT, 0, -5 - 4j, 0.0, 0.0), Figure(RIGHT, 0, 6 + 3j, 0.0, 0.0)


def still(**changes):
    return replace(Scene((20.0, 20.0), 1.085, (KEEPER, TAKER), 2 - 7j), **changes)


def frames_of(path):
    """A video's picture in each cycle."""
    with path.open("rb") as file:
        if path.suffix.lower() == ".mp4":
            with av.open(file) as video:
                return [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]
        return [
            pixels
            for frame in ImageSequence.Iterator(Image.open(file))
            for pixels in [np.array(frame.convert("RGB"))] * (frame.info["duration"] // 100)
        ]


def difference(first, second):
    """For each pixel, the most that any of its colours differs."""
    return np.abs(first.astype(np.int16) - second).max(axis=2)


def interrupt_filming(line, folder, env=None):
    """Press Ctrl-C once a command has some of its video in a folder. Give its output and exit status."""
    with subprocess.Popen(line, env=env, stdout=subprocess.PIPE) as process:
        try:
            while not any(draft.stat().st_size > 100_000 for draft in folder.glob("*/video")):
                assert process.poll() is None
                time.sleep(0.02)
            process.send_signal(signal.SIGINT)
            return process.communicate(timeout=60)[0], process.returncode
        finally:
            process.kill()
