"""Reinforcement learning, from nothing or from a teacher."""
