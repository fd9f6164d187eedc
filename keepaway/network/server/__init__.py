"""`keepaway serve`."""
