"""No feature sees past the moment of decision."""

import numpy as np
import pyarrow as pa
import pytest
from logs import FOLDER

from keepaway.learning.gathering import Gathering
from keepaway.observers import load_trace
from keepaway.observers.trace import trace_in_memory
from keepaway.policies.learned.anchored.aims import Aims
from keepaway.policies.learned.anchored.egocentric import Egocentric
from keepaway.policies.learned.anchored.surroundings import SITUATIONS
from keepaway.policies.learned.relational.metric import Metric
from keepaway.policies.learned.relational.qualitative import Qualitative

MOMENT = 17
ANSWERS = ("_command", "_argument_1", "_argument_2", "_turn_neck", "_obeyed", "_skill", "_decision")
CLOCK = ("episode", "cycle", "final", "ending", "length", "time", "seed", "number")


def with_another_future(trace, moment):
    """The commands from a cycle of each episode on, and the states after it, are those of other frames."""
    frames = trace.frames()
    cycles, columns = frames["cycle"], {}
    playing = np.flatnonzero(~frames["final"] & (frames.each("command") != "").all(axis=1))
    others = np.random.default_rng(0).choice(playing, len(cycles))
    for name in frames.columns:
        kept = (cycles < moment + (not name.endswith(ANSWERS))) | (name in CLOCK)
        columns[name] = frames.table[name].take(np.where(kept, np.arange(len(cycles)), others))
    return trace_in_memory(trace.header, pa.table(columns))


def features(trace, rebuilt):
    """Of every representation, at the moment. Each is worked out for whole episodes, as in learning."""
    gathering = Gathering([trace])
    examples, setting = gathering.resensed(0) if rebuilt else gathering.examples, gathering.setting
    aims = Aims((7 + 7j, -7j), (4.0, 1.0, 0.1))
    representations = [
        *(Egocentric(setting, aims, situation) for situation in range(len(SITUATIONS))),
        *(
            kind(setting, history=3, collapsed=each)
            for kind in (Qualitative, Metric)
            for each in (False, True)
        ),
    ]
    return [each.rows(examples.beliefs, examples.runs)[examples.cycles == MOMENT] for each in representations]


@pytest.mark.parametrize("source", ["trace", "logged states", "rebuilt beliefs"])
def test_features_stay_the_same_whatever_is_done_and_whatever_follows(source, hand_trace):
    trace, rebuilt = (
        load_trace(hand_trace if source == "trace" else FOLDER / "3v2.rcg.gz"),
        "rebuilt" in source,
    )
    true, unforeseen, leaked = (
        features(each, rebuilt) for each in (trace, *(with_another_future(trace, MOMENT - n) for n in (0, 1)))
    )
    for rows, same, changed in zip(true, unforeseen, leaked, strict=True):
        np.testing.assert_array_equal(rows, same)
        assert not np.array_equal(rows, changed)
