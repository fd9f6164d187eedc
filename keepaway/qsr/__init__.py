"""Qualitative spatial relations between moving objects, on any 2D tracks (Young and Hawes 2013 and 2015)."""

from keepaway.qsr.calculi import Calculi, Calculus
from keepaway.qsr.results import Relations, States
from keepaway.qsr.tracks import relations, states

__all__ = ["Calculi", "Calculus", "Relations", "States", "relations", "states"]
