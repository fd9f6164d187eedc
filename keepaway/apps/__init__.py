"""Whole activities: run, compare and the demonstration."""
