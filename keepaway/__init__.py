"""A 2D soccer and keepaway simulator with rcssserver's physics and senses."""
