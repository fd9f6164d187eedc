"""What chooses actions: the scripted keepers and takers, and users' own objects."""

from keepaway.policies.base import Policy
from keepaway.policies.built_in import load_policy

__all__ = ["Policy", "load_policy"]
