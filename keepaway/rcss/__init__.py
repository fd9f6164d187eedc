"""The server's text protocol, and `Match`: one game driven by that text."""

from keepaway.rcss.match import Match

__all__ = ["Match"]
