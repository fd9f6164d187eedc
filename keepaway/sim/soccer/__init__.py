"""The soccer referee. It takes the place of keepaway's wherever the world is a `SoccerWorld`."""

from keepaway.sim.soccer import referee, touches

__all__ = ["referee", "touches"]  # They hold the overrides, which must be known before anything compiles.
