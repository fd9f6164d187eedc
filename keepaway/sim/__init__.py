"""The world: parameters, state, chance, physics, senses and the referee. It knows nothing of who plays."""
