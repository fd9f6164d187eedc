"""The built-in soccer teams."""

from keepaway.policies.soccer import formation

__all__ = ["formation"]  # It holds the overrides, which must be known before anything compiles.
