"""Our own way to clone commands: choose a move with its anchor and its effect, and physics does the rest."""
