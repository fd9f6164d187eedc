"""Learned policies as data, and all that it takes to play them. Nothing here needs a learning library."""
