"""Readers of the real server's logs, and of a proxy's. See docs/logs.md."""
