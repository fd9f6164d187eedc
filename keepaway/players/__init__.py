"""What any player needs: beliefs built from percepts, features of those beliefs, and skills.

The behaviour is that of the keepaway benchmark's players (Stone, Kuhlmann, Taylor and Liu 2006).
Kernels here take a `Model`, one player's `Mind` and its `Tracks`, and never the true state.
"""
