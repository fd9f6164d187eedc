"""A trace on disk survives what befalls its writer, and is never overwritten unasked."""

import json
import signal
import subprocess
import sys
import time

import numpy as np
import pyarrow.parquet as pq
import pytest
from logs import assert_same_frames

import keepaway
from keepaway import InputError
from keepaway.envs import keepaway_v0
from keepaway.observers import Recorder, load_trace, recording

ENDLESS = ["run", "--episodes", "10000000", "--threads", "2", "--record"]


@pytest.fixture
def parts(tmp_path, monkeypatch):
    monkeypatch.setattr(recording, "_PART_BYTES", 2_200_000)
    keepaway.run(episodes=60, threads=1, record=tmp_path)
    return sorted(tmp_path.glob("*.parquet"))


def assert_true_to_its_seed(trace):
    numbers = [episode.number for episode in trace]
    assert trace.lengths.tolist() == keepaway.run(episodes=max(numbers) + 1).lengths[numbers].tolist()
    assert len(trace.episodes[-1].table) == trace.lengths[-1] + 1


def test_a_killed_recording_opens_and_held_its_folder_until_then(tmp_path):
    with subprocess.Popen([sys.executable, "-m", "keepaway", *ENDLESS, tmp_path]) as process:
        try:
            while len([*tmp_path.glob("*.parquet")]) < 3 and process.poll() is None:
                time.sleep(0.01)
            with pytest.raises(InputError, match="another recording is writing"):
                keepaway.run(episodes=1, record=tmp_path, overwrite=True)
        finally:
            process.kill()
    trace = load_trace(tmp_path)
    assert trace.frame_count == len(pq.read_table(tmp_path, columns=["cycle"])) > 50_000
    assert_true_to_its_seed(trace)
    keepaway.run(episodes=1, record=tmp_path, overwrite=True)
    assert {path.name for path in tmp_path.iterdir()} - {".lock"} == {"part-000000.parquet"}


FULL_DISK = """
import resource, signal, sys
from keepaway.cli.commands import dispatch
from keepaway.observers import store

def fill_the_disk(part):
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

store._free_cache = fill_the_disk
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
sys.exit(dispatch(sys.argv[1:]))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it has no limit on the size of a process's files")
def test_a_full_disk_stops_the_run_and_keeps_the_finished_parts(tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", FULL_DISK, *ENDLESS, tmp_path], capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert f"cannot write to {tmp_path} (File too large); its " in done.stderr
    assert not [*tmp_path.glob(".draft*")]
    assert_true_to_its_seed(load_trace(tmp_path))


def test_a_slow_game_is_written_out_as_it_goes(tmp_path, monkeypatch):
    with Recorder(keepaway_v0.parallel_env(actions="skills"), tmp_path) as env:
        env.reset(seed=0)
        for _ in range(3):
            env.step(env.scripted_actions())
        later = time.monotonic() + 11
        monkeypatch.setattr(time, "monotonic", lambda: later)
        env.step(env.scripted_actions())
        assert load_trace(tmp_path).frame_count == 3


def test_a_trace_is_replaced_only_on_request_and_only_by_another(tmp_path, parts):
    class Broken:
        observations, actions = "features", "commands"
        calls = 0

        def act(self, obs, mask, rng):
            self.calls += 1
            return np.zeros((len(obs), 9)) if self.calls < 5 else None

    before = load_trace(tmp_path).frames()
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="holds a trace already"):
        keepaway.run(episodes=1, record=tmp_path)
    with pytest.raises(InputError, match="the actions of"):
        keepaway.run(episodes=1, keepers=Broken(), record=tmp_path, overwrite=True)
    assert_same_frames(load_trace(tmp_path).frames(), before)
    keepaway.run(episodes=1, record=tmp_path, overwrite=True)
    assert (len(load_trace(tmp_path)), (tmp_path / "notes.txt").read_text()) == (1, "mine")


def test_a_loaded_trace_does_not_read_the_one_that_replaced_it(tmp_path):
    keepaway.run(episodes=3, seed=1, max_cycles=10, record=tmp_path)
    trace = load_trace(tmp_path)
    keepaway.run(episodes=3, seed=2, max_cycles=10, record=tmp_path, overwrite=True)
    with pytest.raises(InputError, match="load it again"):
        trace.frames()


QUITTER = """
import signal

class Quitter:
    observations, actions, calls = "features", "commands", 0

    def act(self, obs, mask, rng):
        self.calls += 1
        if self.calls == 5:
            signal.raise_signal(signal.SIGTERM)
        return 0.0 * mask
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGTERM to catch")
def test_termination_writes_out_what_is_held(tmp_path):
    (tmp_path / "quitter.py").write_text(QUITTER)
    arguments = ["run", "--episodes", "1", "--takers", "quitter.py:Quitter", "--record", "trace"]
    done = subprocess.run([sys.executable, "-m", "keepaway", *arguments], cwd=tmp_path)
    assert done.returncode == -signal.SIGTERM
    assert load_trace(tmp_path / "trace").unfinished[0].length == 4


def test_other_files_are_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for path, message in ((tmp_path, "holds other files"), (tmp_path / "notes.txt", "it is a file")):
        with pytest.raises(InputError, match=message):
            keepaway.run(episodes=1, record=path, overwrite=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_missing_part_spoils_only_its_own_episodes(tmp_path, parts):
    parts[1].unlink()
    trace = load_trace(tmp_path)
    assert trace.header.notes == [f"1 of {len(parts)} parts are missing."]
    assert 20 < len(trace) < 55
    assert_true_to_its_seed(trace)


def test_a_part_that_is_damaged_foreign_or_too_new_is_named(tmp_path, parts):
    table = pq.read_table(parts[1])
    header = json.loads(table.schema.metadata[b"keepaway"])
    changes = {
        "from another recording": {"keepaway": json.dumps(header | {"version": "0"})},
        "reads up to format 1, so upgrade": {"keepaway": json.dumps(header | {"format": 2, "more": 0})},
        "a Parquet file, but not part of a trace": {},
    }
    for message, metadata in changes.items():
        pq.write_table(table.replace_schema_metadata(metadata), parts[1])
        with pytest.raises(InputError, match=f"part-000001.parquet .*{message}"):
            load_trace(tmp_path)
    parts[1].write_bytes(parts[0].read_bytes()[:1000])
    with pytest.raises(InputError, match=r"part-000001\.parquet is damaged"):
        load_trace(tmp_path)


FORKED = """
import os, sys
from keepaway.envs import keepaway_v0
from keepaway.observers import Recorder

env = Recorder(keepaway_v0.parallel_env(), sys.argv[1])
env.reset(seed=0)
while env.agents:
    env.step(env.scripted_actions())
for closes in (False, True):
    if not os.fork():
        sys.exit(env.close() if closes else 0)
    os.wait()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it needs fork")
def test_the_programs_end_writes_the_last_frames_and_its_forks_do_not(tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", FORKED, tmp_path], capture_output=True, text=True, check=True
    )
    assert done.stderr.count("is another process's recording;") >= 1
    trace = load_trace(tmp_path)
    assert (len(trace), trace.frame_count) == (1, trace.lengths[0] + 1)
