import sys

import av
import pytest
from pictures import KEEPER, TAKER, difference, frames_of, still

from keepaway import InputError
from keepaway.render.painter import Painter
from keepaway.render.video import filming

SCENES = [still(players=(KEEPER._replace(pos=complex(x, 0)), TAKER), time=x + 8) for x in range(-8, 8, 2)]

each_format = pytest.mark.parametrize("name", ["a.gif", "a.mp4"])


def film(path, scenes=SCENES, then=None):
    with filming(path) as add:
        for scene in scenes:
            add(scene, 1)
        if then:
            raise then


@pytest.mark.parametrize(("name", "mean_error"), [("a.gif", 0.1), ("a.MP4", 3)])
def test_a_video_shows_each_scene_for_its_cycles(tmp_path, name, mean_error):
    shots = [(scene, 1) for scene in SCENES] + [(SCENES[-1], 1), (still(ending="out"), 3)]
    with filming(tmp_path / name) as add:
        for shot in shots:
            add(*shot)
    expected = [Painter().frame(scene) for scene, cycles in shots for _ in range(cycles)]
    for frame, painted in zip(frames_of(tmp_path / name), expected, strict=True):
        error = difference(frame, painted)
        assert error.mean() < mean_error
        assert (error > 100).sum() < 50


def test_an_mp4_is_what_browsers_play(tmp_path):
    film(tmp_path / "a.mp4")
    with av.open(tmp_path / "a.mp4") as video:
        (stream,) = video.streams
        assert (stream.codec.name, stream.format.name, stream.average_rate) == ("h264", "yuv420p", 10)
    data = (tmp_path / "a.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


@pytest.mark.skipif(sys.platform == "win32", reason="has no colons in names")
@each_format
def test_odd_names_are_just_names(tmp_path, monkeypatch, name):
    folder = tmp_path / "a:b %d?#"
    folder.mkdir()
    monkeypatch.chdir(folder)
    path = type(folder)(f"-x: %03d é{name}")
    film(path)
    assert [entry.name for entry in folder.iterdir()] == [path.name]
    assert len(frames_of(path)) == len(SCENES)


@each_format
@pytest.mark.parametrize(("scenes", "error"), [(SCENES, RuntimeError), ([], KeyboardInterrupt)])
def test_a_failed_or_empty_video_leaves_the_old_file(tmp_path, name, scenes, error):
    (tmp_path / name).write_text("old")
    with pytest.raises(error):
        film(tmp_path / name, scenes, error)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@each_format
def test_ctrl_c_keeps_what_was_filmed(tmp_path, name):
    with pytest.raises(KeyboardInterrupt):
        film(tmp_path / name, then=KeyboardInterrupt)
    assert len(frames_of(tmp_path / name)) == len(SCENES)


def test_only_mp4_needs_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    film(tmp_path / "a.gif")
    with pytest.raises(InputError, match=r'pip install "\.\[video\]"'):
        film(tmp_path / "a.mp4")
