"""What a soccer player needs beside that: the state of the match, a role, and soccer's own skills."""

from keepaway.players.soccer import beliefs, skills, views

__all__ = [
    "beliefs",
    "skills",
    "views",
]  # They hold the overrides, which must be known before anything compiles.
