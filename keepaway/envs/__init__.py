"""One batched game loop, and the environments over it."""
