"""numba's own cache runs old code after a callee in another file has changed. Ours must not."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import pytest

import keepaway
from keepaway.jit import entry
from keepaway.sim.geometry import length

SENSE_SPEED = """
from keepaway.rcss import compiled
from keepaway.rcss.post import Post
from keepaway.records import zeros
from keepaway.sim.params import Params
from keepaway.sim.state import Player
players, posts = zeros(Player, 1), zeros(Post, 1)
players["vel"], players["side"], players["number"] = 0.26, 1, 1
compiled.write_bodies(zeros(Params, 1), players, posts, 0)
print(posts[0].text.tobytes().split(b"(speed ")[1].split(b")")[0].decode())
"""


def test_unchanged_code_hits_the_cache_and_edited_code_does_not(tmp_path):
    package = tmp_path / "keepaway"
    shutil.copytree(Path(keepaway.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))

    def sense_speed():
        line, environment = [sys.executable, "-c", SENSE_SPEED], os.environ | {"PYTHONPATH": str(tmp_path)}
        done = subprocess.run(line, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True)
        return float(done.stdout), "Compiling" in done.stderr

    assert sense_speed() == (0.26, True)
    assert sense_speed() == (0.26, False)
    geometry = package / "sim" / "geometry.py"
    geometry.write_text(geometry.read_text().replace("root(squared(vector))", "2 * root(squared(vector))"))
    assert sense_speed() == (0.52, True)


def test_compiling_leaves_numbas_settings_as_they_were():
    before = numba.config.OPT, numba.config.SLP_VECTORIZE

    def broken(vector):
        return length(vector).missing

    with pytest.raises(numba.TypingError):
        entry(broken)(3 + 4j)
    assert before == (numba.config.OPT, numba.config.SLP_VECTORIZE) == (3, 0)
