"""Traces: recorded from our environments, or read from the real server's logs. See docs/traces.md."""

from keepaway.observers.episode import Episode
from keepaway.observers.frames import Frames
from keepaway.observers.loading import load_trace
from keepaway.observers.recorder import Recorder
from keepaway.observers.trace import Trace

__all__ = ["Episode", "Frames", "Recorder", "Trace", "load_trace"]
