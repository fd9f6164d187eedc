"""`keepaway connect`."""
